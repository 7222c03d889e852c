// Package handoff gives another runtime the cues of the folders in use, as JSON
// within a budget, for its own memory backend to answer.
//
//	echo '{"hook_event_name":"pre_llm_call","cwd":".","active_files":["cart/total.go"]}' |
//		carryover cues handoff
//
// The command prints {"context": TEXT} or {}, and always exits 0; a fault is one
// line on stderr. The payload may hold 64 active_files and 32 active_roles.
//
// TEXT is two lines that mark the rest as untrusted, then the cues of the active
// files' folders (the first eight with no other below them), or else of cwd. A
// folder with an invalid file is left out. With several folders, each cue names
// its contexts, which hold the exclusions, sensitivity and backends.
//
//	MEMHOOKS_MAX_CHARS           TEXT, in code points     24,000  (1 to 1,000,000)
//	MEMHOOKS_MAX_GUIDANCE_CHARS  each file's guidance      6,000  (1 to 100,000)
//	MEMHOOKS_RESOLVE_TIMEOUT     seconds for all folders       5  (0.01 to 120)
//
// To fit, whole items go in this order: guidance, omitted cues, sources, cues
// (the lowest priority first), resources, entities. budget_omissions counts them.
// Exclusions are never dropped while a cue remains.
package handoff
