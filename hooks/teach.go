package hooks

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"

	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/hooks/internal/gate"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// Lesson is the arguments of the tool `lesson`.
type Lesson struct {
	Kind   string `json:"kind" jsonschema:"rule (the user instructed or corrected you), trap (you met an error, and found what works), or drop (the user withdrew a lesson)"`
	Moment string `json:"moment" jsonschema:"when to tell a future agent: 'run WORDS' (a command starts with these words), 'edit GLOB', 'error' (the quote appears again), 'session' (this task only) or 'always'; for drop, the lesson's id"`
	Quote  string `json:"quote" jsonschema:"the user's exact words for rule and drop, or an exact part of the error for trap; at least 10 characters"`
	Lesson string `json:"lesson" jsonschema:"what to do, in under 20 words"`
}

// line spells the arguments as a summary would, so that one verifier serves both.
func (l Lesson) line() string {
	const bar = " | "
	tight := strings.NewReplacer(bar, " |").Replace // a bar inside a field must not end it
	fields := []string{tight(l.Kind), tight(l.Moment), l.Quote, cmp.Or(tight(l.Lesson), "-")}
	return strings.Join(strings.Fields(strings.Join(fields, bar)), " ")
}

// lessonIn reads the arguments of a call of the tool.
func lessonIn(input string) string {
	var l Lesson
	if json.Unmarshal([]byte(input), &l) != nil {
		return ""
	}
	return l.line()
}

// verdict is what became of a call of the tool.
type verdict struct {
	Text    string `json:"text"`
	Refused bool   `json:"refused"`
}

func verdictPath(s store.Store, project, line string) string {
	return s.Path("cache", "verdicts", store.Name(project+" "+line))
}

// lessonCall verifies and keeps the lesson of a call that is about to reach the
// tool. Unlike the server, a hook knows whose conversation it is.
func (h *hook) lessonCall(ctx context.Context) (reply, error) {
	s, err := h.ownConversation(ctx)
	if err != nil || !h.live() {
		return reply{}, err
	}
	data, err := json.Marshal(h.teach(ctx, s, h.lesson))
	if err == nil {
		err = h.Store.WriteCache(verdictPath(h.Store, h.home(), h.lesson), data)
	}
	return reply{message: h.keptLines(keptOf(h.learned), "lesson")}, err
}

// Teach is the tool `lesson`, called in the folder dir. It gives the verdict of
// that call's hook. If none fired, it verifies the lesson against the session
// with that id or, without one, the project's newest. An error says why the
// lesson was refused.
func Teach(ctx context.Context, env Env, dir, session string, l Lesson) (answer string, err error) {
	var v verdict
	path := verdictPath(env.Store, transcript.Project(dir), l.line())
	if data, err := store.ReadFile(path, 1<<16); err != nil || json.Unmarshal(data, &v) != nil {
		folders := transcript.NamedFolders(env.Store, env.ClaudeDir)
		file, err := folders.Locate(session)
		if newest, ok := folders.Newest(transcript.Project(dir)); err != nil && ok {
			session, file = newest.ID, newest.Path
		} else if err != nil {
			return "", errors.New("not kept: this project has no transcript to check the quote against")
		}
		h := newHook(env, payload{event: "lesson", session: session, transcript: file, cwd: dir})
		v = h.teach(ctx, subject{path: file}, l.line())
	}
	_ = os.Remove(path) // mostly there is one, and it serves one call
	if v.Refused {
		return "", errors.New("not kept: " + v.Text)
	}
	return v.Text, nil
}

func (h *hook) teach(ctx context.Context, s subject, line string) verdict {
	refuse := func(why string) verdict { return verdict{redact.Clean(why), true} }
	if h.lessonMode() == gate.Off {
		return refuse("the user has turned lessons off")
	}
	list, err := h.learnFrom(ctx, s, line)
	if h.warn(err); len(list) == 0 {
		return refuse("the transcript could not be read in time; try once more")
	}
	switch item := list[len(list)-1]; {
	case item.Refusal != "":
		return refuse(item.Refusal)
	case item.err != nil && (item.Kind != "drop" || !errors.Is(item.err, notes.ErrUnknown)):
		return refuse(item.err.Error())
	case item.retired.ID != "":
		return verdict{Text: "Retired the lesson " + item.retired.ID + "."}
	case item.Kind == "drop":
		return verdict{Text: "No note has that id. If a lesson of this session has, it is withdrawn."}
	case item.Note.ID != "":
		return verdict{Text: "Kept as " + item.Note.ID + ", for the moment `" + string(item.Note.Moment) + "`."}
	}
	return verdict{Text: "Kept for this session only."}
}
