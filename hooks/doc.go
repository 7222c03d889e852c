// Package hooks is what runs when Claude Code fires an event.
//
// [Run] is the one entry. It fails open: whatever goes wrong, it returns in
// time, prints the protocol or nothing, and leaves a line in the store's log.
// No hook depends on another having fired, or on the store being writable.
package hooks
