// Package transcript reads Claude Code's JSONL transcripts.
//
// [Scan] decodes lines into records, exactly as the file has them. A [Cursor]
// builds the conversation from those: it drops replayed records, marks rewinds,
// pairs results with their calls and delivers words typed mid-turn, and it can
// be saved and go on later. An [Outline] lists the compactions and gives the
// records that each one dropped. [Locate] and [Newest] find the files.
//
// The format is Claude Code's own and keeps growing, so nothing in a file is an
// error: what cannot be read costs only itself, and is counted in [Counts].
package transcript
