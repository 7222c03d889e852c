// Package archive keeps a byte-exact, compressed copy of transcripts.
//
// A session is a set of files: its transcript, and whatever lies in the folder
// beside it. A file has one generation until it is truncated or rewritten, and
// one more each time. A generation is a chain of immutable segments, which the
// session's manifest lists. A segment may end inside a record, and a new
// generation takes over unchanged ones as hard links where it can.
// docs/store.md describes the folder and the segments.
//
// Write with Capture or a Writer. Read with List, Find or Load, which take no
// lock, and then Generation.Open.
//
// # Manifest
//
// The manifest is the union of its parts, one for each capture that added
// something. A part is a line of JSON named manifest.ORDER.HASH.json, where HASH
// is the first 16 hex digits of its SHA-256.
//
//	v                      1, or 2 in a checkpoint
//	order                  the time in milliseconds, raised above every earlier part's
//	captured, session      when, and of which session
//	source                 the transcript's path, when it is new or has changed
//	cwd, project, started  from the first records, until they are known
//	segments               each with:
//	  file                 as in File.Name
//	  generation           12 hex digits, from the file's name, the first segment's
//	                       hash and the generation that it replaces
//	  rewrite              true in any generation but a file's first
//	  after                the key of the segment before; absent for the first
//	  start, end           the byte range
//	  sha256               of the .zst file
//	  modified             when the source was last written
//	  frames               each one's stored size, and the crc (CRC-32, IEEE) of
//	                       the generation from byte 0 to its end
//	  boundaries           the offsets of the boundaries that end in it
//
// A segment's key is the first 12 hex digits of the SHA-256 of its generation,
// after and sha256, joined by newlines. A reader follows after from each first
// segment. The newest generation is the one whose last segment has the highest
// order. Two more rules apply to a union of stores:
//
//   - Where two segments follow the same one, the earlier keeps the generation's
//     id, and the later starts a generation whose id is its key.
//   - A chain whose bytes are the start of another's is not listed, unless either
//     is a rewrite. Its id can still be read.
//
// # Checkpoints
//
// A checkpoint is a part that restates the whole manifest, with these fields too:
//
//	segments.joins  the captured ranges that the segment holds, as words
//	                KEY:END:ORDER:CRC; the segment's key is the last one's
//	supersedes      for each part and segment that is no longer needed, the first 12
//	                hex digits of the SHA-256 of its name; earlier lists are carried on
//	adopts          segments that were found on the disk with no part
//
// Chains are made of the captured ranges, so merging moves no offset and changes
// no id, and another machine's capture can follow a range in the middle of a
// merged segment. Of several segments that hold a range, a reader takes one that
// is on the disk, and of those one whose part is not superseded. A superseded
// file is removed only when nothing is read from it.
//
// # Invariants
//
//  1. No file is changed once it has its name, and the name holds a hash of the
//     content. So the union of two archives is an archive.
//  2. A generation's segments tile it from byte 0, with no gap and no overlap.
//  3. A generation only grows. Its id and an offset name the same byte for good,
//     unless it is redacted or two machines continued it differently.
//  4. A segment is on the disk before a part lists it.
//  5. Writers of a session hold its lock. Readers need none.
//  6. A saved offset is not trusted until the bytes before it have been compared
//     with the source.
//  7. A segment is removed only once a checkpoint on the disk supersedes it, or
//     with its whole session, in one rename.
//
// So a capture writes the segments and the part under temporary names and syncs
// them; renames the segments and syncs the folder; then renames the part and
// syncs the folder again. After a kill or a full disk, the next capture removes
// the temporary files and the segments that only .tmp-manifest lists. Any other
// segment that no part lists is kept: readers place it by its name, and Verify
// reports it until a checkpoint adopts it.
//
// Verify checks each part against its name, each segment against its SHA-256,
// each frame against its CRC, and each chain for gaps.
package archive
