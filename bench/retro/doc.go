// Package retro measures the digest on past transcripts.
//
// # Replay
//
// Each transcript is copied to a throwaway home, boundary by boundary. At each
// one the live hook code is given PreCompact, the real summary and SessionStart,
// with git, notes, sweeps and observers off. A fork is replayed behind what its
// ancestors held, and a boundary that stands in several files counts once.
// A subagent's transcript is a source of its own, and no part of its session's.
//
// # Facts
//
// Facts come from the transcript and from the agent's next 40 calls. They share
// the transcript's parser with the digest, and none of its judgement.
//
//	commands  run before the compaction and again after it; each program of a
//	          shell line counts by itself, and those that only look (ls, grep,
//	          git status) do not
//	files     read or written in the window, and read again; by base name
//	errors    met before and again; by the start of the telling line
//	messages  the user's, of 25 bytes to 400 characters, by their start; for the
//	          window just dropped and for earlier ones
//
// A fact is seen if its text is in the summary or in what was added to it,
// ignoring case, spaces and quoting. A file is named twice if it is in both.
// Sizes are in UTF-16 units, as the client counts them.
//
// An item of the digest is untrue if its quote is in none of the user's
// messages, or if its command's last run belies its status. Other claims are not
// checked, and neither is a peer's text, which has no items.
//
// # Columns
//
// Beside the summary alone and the digest stands a naive list: the newest
// commands, errors, files and messages that the summary lacks, up to the size of
// that compaction's digest. It is made by the code that makes the facts, so it is
// a hard floor to beat. A peer is another tool's SessionStart hook. Its text
// counts up to the client's limit, and a run that fails counts as no text.
//
// # What it does not show
//
// Most messages are finished business, and nothing here tells a standing
// agreement from the rest, so those two rows describe and are no target. A fact
// that is seen may not be of use. No model is run: the agent's next calls are
// those that it made at the time. The repeats before and after the install are
// a correlation, since the work, the client and the model changed too.
package retro
