// Package recall searches the archive, and reads around what it finds.
//
// [Update] brings the index up to date with the archive, and [Prune] erases
// from it what the archive no longer holds. Both take a lock and write, so no
// hook calls them. [Open], [Index.Search] and [Index.Answer] only read, and
// suit a hook. [Show] reads the record at an address, and needs no index.
//
// The index is a cache: it can be deleted at any time. All text that this
// package returns is masked. docs/recall.md has the ranking and the format.
package recall
