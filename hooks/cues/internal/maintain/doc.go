// Package maintain makes every change to MEMHOOKS.md files. Each is read, changed,
// checked and replaced atomically, under an flock that MemHooks takes too. An
// invalid file is never rewritten, and a dry run creates nothing.
//
// Only the entries that change are written anew. Other lines, the body, line
// endings, a byte-order mark and the mode stay, and so do all comments, even a
// removed cue's. If an alias shares what changed, or the whole frontmatter is in
// flow style, it is laid out anew below its comments, with aliases expanded. A
// new file has mode 0644.
//
// # Events
//
//	echo '{"hook_event_name":"PostToolUse","tool_input":{"file_path":"cart/total.go"}}' |
//		carryover cues event
//
// An event is a post_tool_call payload, or Claude Code's PostToolUse; any other is
// ignored. The files named in tool_input are listed under a generated cue in each
// one's folder, and that folder's file is pruned. A cue keeps its newest
// MEMHOOKS_AUTO_PATHS files (12 by default, 1 to 256), and goes when it has none.
// Files outside the root, or under folders such as .git, node_modules and build,
// are skipped.
package maintain
