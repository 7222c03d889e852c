package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// session is what came of one transcript.
type session struct {
	Path  string `json:"path"`
	Stops int    `json:"stops"`
	At    int    `json:"at,omitempty"` // the stop that was nudged, from 1
	Nudge string `json:"nudge,omitempty"`
}

// stop is the end of a turn.
type stop struct {
	offset int64
	reply  string
}

// stops finds the replies that a prompt, or the end of the file, follows. An
// interrupted turn has no Stop.
func stops(ctx context.Context, data []byte) (list []stop, err error) {
	var c transcript.Cursor
	var last stop
	flush := func() {
		if last.reply != "" {
			list = append(list, last)
		}
		last = stop{}
	}
	err = c.Advance(ctx, bytes.NewReader(data), func(r *transcript.Record) {
		switch {
		case r.Interrupted || len(r.Calls) > 0 && !r.Calls[0].ByUser:
			last = stop{}
		case r.Prompt || len(r.Notices) > 0:
			flush()
		case r.Kind == transcript.Agent:
			last = stop{r.End, r.Text}
		}
	})
	flush()
	return list, err
}

// replay lets a copy of the transcript grow, and runs the hook at each stop.
func replay(ctx context.Context, data []byte) (s session, err error) {
	list, err := stops(ctx, data)
	if err != nil {
		return s, err
	}
	dir, err := os.MkdirTemp("", "carryover-gate-")
	if err != nil {
		return s, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	f, err := os.Create(filepath.Join(dir, "replay.jsonl"))
	if err != nil {
		return s, err
	}
	defer f.Close()
	env := hooks.Env{Store: store.Store{Dir: filepath.Join(dir, "store")}, Environ: []string{"CLAUDE_CODE_SESSION_ATTENDED=1"}, Now: time.Now}
	var written int64
	for i, stop := range list {
		if _, err := f.Write(data[written:stop.offset]); err != nil {
			return s, err
		}
		written = stop.offset
		payload, err := json.Marshal(map[string]string{"session_id": "replay", "transcript_path": f.Name(), "cwd": dir, "last_assistant_message": stop.reply})
		if err != nil {
			return s, err
		}
		var out bytes.Buffer
		hooks.Run(env, []string{"Stop"}, bytes.NewReader(payload), &out)
		if out.Len() > 0 {
			s.At, s.Nudge = i+1, cmp.Or(gjson.Get(out.String(), "hookSpecificOutput.additionalContext").Str, gjson.Get(out.String(), "reason").Str)
		}
	}
	s.Stops = len(list)
	if log, _ := os.ReadFile(env.Store.LogPath()); len(log) > 0 { // there is none if all went well
		return s, errors.New("the hook failed: " + string(log))
	}
	return s, nil
}
