// Package digest works out what a compaction's summary dropped.
//
// A [Ledger] follows a transcript and holds the facts of its whole session.
// [Ledger.Verify] checks the lessons that summaries propose. [Ledger.Digest]
// subtracts the summary from all that, and renders what is left within a budget.
// The same transcript and summary give the same digest.
//
// A digest states only what records show, and never a cause or an intent. Only a
// person's words are shown as theirs, and only verbatim. Which items a digest
// holds, and their wording, may change with any release.
package digest
