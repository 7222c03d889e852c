//go:build !unix

package capture

import "io/fs"

// allocated rounds up to the usual cluster of NTFS. A listing shows no hard links.
func allocated(info fs.FileInfo) (size int64, shared uint64) {
	const cluster = 4 << 10
	return (info.Size() + cluster - 1) / cluster * cluster, 0
}
