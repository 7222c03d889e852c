package hooks

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/carryover/carryover/hooks/internal/gate"
	"github.com/carryover/carryover/hooks/internal/observer"
	"github.com/carryover/carryover/hooks/notes"
)

// stop obeys what the user typed for us, and runs the gate.
func (h *hook) stop(ctx context.Context) (reply, error) {
	if !h.live() || h.agent != "" {
		return reply{}, nil
	}
	path, err := h.locate()
	if errors.Is(err, fs.ErrNotExist) { // a first turn can end before the client has written it
		h.debug(err.Error())
		path, err = h.transcript, nil
	}
	if path == "" {
		return reply{}, err
	}
	g := h.gate(path)
	g.Bounds.Headless = h.habits().hidesHeadless || h.isHeadless()
	g.Memory = h.memoryFolder(path)
	from := g.Offset()
	before, _ := os.Stat(path) // a file that is missing has nothing to obey
	typed := h.obeyTyped(ctx, path, from)
	out, err := g.Run(ctx)
	if before == nil || g.Offset() > before.Size() { // the gate has read on, into what was written meanwhile
		typed = joinLines(typed, h.obeyTyped(ctx, path, from))
	}
	if out.Nudge != "" {
		h.announce(observer.Nudge, "")
	}
	r := reply{nudge: out.Nudge, client: out.Client, message: joinLines(typed, h.keptLines(out.Kept, "note"))}
	if out.Failed {
		r.message = joinLines(r.message, "carryover could not store a note; `carryover doctor` says why.")
	}
	return r, err
}

func (h *hook) gate(path string) *gate.Stop {
	return &gate.Stop{
		Capturer: h.capturer(), Session: h.session, Transcript: path, LastReply: h.lastReply,
		Bounds:  gate.Situation{Continuing: h.continuing, Background: h.background},
		Project: h.home, Record: h.record, Warn: h.warn, Debug: h.debug,
		Mode:      func() gate.Mode { return h.mode("CARRYOVER_GATE", h.config().Gate) },
		Reconcile: func(ctx context.Context, wrote []string) bool { return h.reconcile(ctx, path, wrote, time.Second) },
		Late: func(ctx context.Context) (string, func() bool) {
			late := h.lateDigest(ctx, path)
			return late.text, func() bool { return h.deliverLate(late) }
		},
		Lessons: func() bool { return h.lessonsLast(false) },
		Learn: func(ctx context.Context, text string) []notes.Note {
			list, err := h.learnFrom(ctx, subject{path: path}, text)
			h.warn(err)
			return keptOf(list)
		},
	}
}

// mode returns a setting that a variable may override.
func (h *hook) mode(variable, configured string) gate.Mode {
	if mode := gate.Mode(strings.ToLower(h.getenv(variable))); mode == gate.Attended || mode == gate.Always || mode == gate.Off {
		return mode
	}
	return gate.Mode(configured)
}
