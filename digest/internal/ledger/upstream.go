package ledger

import (
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/internal/prose"
	"github.com/carryover/carryover/digest/internal/shell"
)

// foldUpstream follows the merging of a pull request, and whatever may bring that home.
func (l *Ledger) foldUpstream(work []shell.Step, passed bool) {
	for _, s := range work {
		program, args := s.Words[0], s.Words[1:]
		switch {
		case program == "gh" && len(args) > 1 && args[0] == "pr" && args[1] == "merge":
			if passed && !slices.ContainsFunc(args, altersMerge) {
				l.addChange(Change{Op: Merge})
			}
		case (s.Kind == shell.Git || program == "gh") && slices.ContainsFunc(args, mayPull):
			l.addChange(Change{Op: Pull})
		}
	}
}

// altersMerge reports whether a flag may put a merge off, aim it elsewhere or pull after it.
func altersMerge(word string) bool {
	return strings.HasPrefix(word, "-") && !slices.Contains([]string{"--squash", "--merge", "--rebase", "--admin", "-s", "-m", "-r"}, word)
}

func mayPull(word string) bool {
	return slices.Contains([]string{"pull", "fetch", "rebase", "merge", "sync", "update"}, word)
}

// foldNews learns from the likes of "ok, merged" that the person merged the
// session's pull request.
func (l *Ledger) foldNews(message string) {
	const terse = 40
	if len(message) <= terse && prose.Mentions(message, "merged") && !strings.Contains(message, "?") &&
		prose.HasOnly(message, "merged|ok|okay|yes|done|i|ive|have|it|its|the|pr|just|now|thanks") && slices.ContainsFunc(l.Deeds, Deed.IsPullRequest) {
		l.addChange(Change{Op: Merge})
	}
}
