// Package digest works out what a compaction's summary dropped.
//
// A [Ledger] follows a transcript and holds the working state of its whole
// session. [Ledger.Digest] subtracts the summary from that, and renders what is
// left within a budget. The same transcript and summary give the same digest.
//
// The summary is only ever a filter: nothing is taken from it. Only a person's
// words are shown as theirs, and only verbatim. A claim that the transcript
// leaves in doubt is left out; words that may still bind are kept.
package digest
