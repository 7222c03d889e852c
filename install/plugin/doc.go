// Package plugin is carryover as a Claude Code plugin: this folder is what the
// client installs. Its only Go code is the tests of those files.
package plugin
