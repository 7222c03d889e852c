package hooks

import (
	"cmp"
	"os"
	"strings"
	"time"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/hooks/internal/wording"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/transcript/store"
)

// briefing is all that a new session is told of earlier ones in its project.
func (h *hook) briefing() reply { return h.withHandoff(h.notesBriefing()) }

// notesBriefing tells what they kept.
func (h *hook) notesBriefing() reply {
	project := h.home()
	if project == "" || h.Replay || h.Store.Check() != nil {
		return reply{}
	}
	list, others, err := notes.Standing(h.Store, project)
	h.warn(err)
	pending, _ := notes.Pending(h.Store, project) // the same error again
	list = h.unloaded(list)
	text, shown := notes.BriefingOf(list, others, h.leftOver(project, len(pending)), h.program())
	if text == "" || !h.claimBriefing(text) {
		return reply{}
	}
	h.record(journal.Entry{Kind: journal.Briefing, Items: shown, Detail: wording.Count(shown, "note") + " at " + h.source})
	return reply{context: text}
}

// claimBriefing reports whether this process is the one to deliver a briefing,
// when a plugin and the settings both fire.
func (h *hook) claimBriefing(text string) bool {
	path := h.path("briefed", store.Name(h.source+" "+text))
	if h.claim(path) {
		return true
	}
	info, err := os.Stat(path)
	return err != nil || time.Since(info.ModTime()) > handOver // the id is being used again
}

// leftOver returns the line on what is unfinished here, if anything is. It
// names the work and does not hand it on: the user may have other plans.
func (h *hook) leftOver(project string, pending int) string {
	program := cmp.Or(h.program(), "carryover")
	var parts []string
	if end := journal.LastEnd(h.Store, project); end.Detail != "" && end.Session != h.session {
		// The id is whole: those of Codex start with the time, and so may start alike.
		parts = append(parts, "The last session here left "+end.Detail+" (see `"+program+" digest "+end.Session+" --boundary 0`).")
	}
	if pending > 0 {
		parts = append(parts, "Pending here: "+wording.Count(pending, "memory file")+" with no note (see `"+program+" pending`).")
	}
	return strings.Join(parts, " ")
}

// digestNotes returns the notes for a digest: those on the whole project and on
// the folders in use, less what the host loads itself or the summary holds. The
// user's come first. more counts those that there was no room for.
func (h *hook) digestNotes(dirs []string, summary string) (list []notes.Note, more int) {
	const maxBytes = 2000
	if h.Replay || h.cwd == "" || h.Store.Check() != nil {
		return nil, 0
	}
	folders := []string{""}
	for _, dir := range dirs {
		if folder, inside := notes.Folder(h.homeDir(), dir); inside {
			folders = append(folders, folder)
		}
	}
	all, more, err := notes.Standing(h.Store, h.home(), folders...)
	h.warn(err)
	size, summary := 0, digest.Bare(summary)
	for _, n := range h.unloaded(all) {
		switch {
		case strings.Contains(summary, digest.Bare(cmp.Or(n.Quote, n.Text))):
		case size < maxBytes:
			list, size = append(list, n), size+len(n.Line())
		default:
			more++
		}
	}
	return list, more
}
