// Package hooks is what runs when Claude Code fires an event.
package hooks
