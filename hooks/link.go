package hooks

import (
	"cmp"

	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/hooks/cmdline"
	"github.com/carryover/carryover/hooks/projects"
)

// offerLink returns the terminal's line for a folder that names a known remote.
// The model is told nothing: the folder may be a stranger's.
func (h *hook) offerLink() string {
	if !h.live() || h.agent != "" || h.home() == "" || h.source != "startup" && h.source != "resume" {
		return ""
	}
	standing, err := projects.Enter(h.Store, h.home())
	h.warn(err)
	if offered := standing.Suspended || len(standing.Offered) > 0 && !standing.Apart; !offered || !h.claimBriefing("link") {
		return ""
	}
	link := cmdline.Join(cmp.Or(h.Executable, "carryover"), "link")
	if standing.Suspended {
		return redact.Clean("carryover: this folder's remote is now " + standing.Remote + ", so it no longer gets the notes and history of the folders linked with it. " +
			"If it is the same repository, run `" + link + "` here, in another terminal.")
	}
	return redact.Clean("carryover: this folder names the same remote as " + standing.Offered[0] + ". " +
		"To share notes and history with it, run `" + link + "` here, in another terminal; `--remove` ends this offer.")
}
