// Package transcript reads the transcripts of Claude Code, Codex and Gemini CLI.
//
// [Scan] decodes lines into records, exactly as the file has them. A [Cursor]
// builds the conversation from those: it drops replayed records, marks rewinds,
// pairs results with their calls and delivers words typed mid-turn, and it can
// be saved and go on later. An [Outline] lists the compactions and gives the
// records that each one dropped. All three know the host from the lines, also
// in the middle of a file. A [Host] and [Folders] find the files, and [Open]
// reads one.
//
// Only the files named after a host know its tools, lines and folders.
//
// The formats are the hosts' own and keep growing, so nothing in a file is an
// error: what cannot be read costs only itself, and is counted in [Counts].
package transcript
