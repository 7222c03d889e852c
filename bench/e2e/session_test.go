//go:build e2e

package e2e

import (
	"fmt"
	"os"

	"github.com/tidwall/gjson"
)

// session is a running client, driven as the Agent SDK drives it.
type session struct {
	*piped
	id string // known after the first prompt
}

// open starts the client, with flags such as "--resume", ID.
func (w *world) open(flags ...string) *session {
	w.t.Helper()
	return &session{piped: w.pipe(os.Getenv(clientVar), append([]string{
		"--print", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json",
		"--model", "claude-sonnet-4-5", "--permission-mode", "acceptEdits",
		"--allowedTools", "Bash,Read,Edit,Write,Agent,Skill",
	}, flags...)...)}
}

// ask sends a prompt and waits for the end of the turn. The model must be
// asked for every reply; past the last, it says "Done."
func (s *session) ask(prompt string, replies ...reply) turn {
	s.w.t.Helper()
	s.w.model.play(replies, "")
	return s.send(prompt)
}

// compact runs /compact, for which the model writes summary.
func (s *session) compact(summary string) turn {
	s.w.t.Helper()
	s.w.model.play(nil, summary)
	turn := s.send("/compact")
	if turn.compactions != 1 {
		s.w.t.Fatalf("/compact asked for %d summaries: %s", turn.compactions, turn.events)
	}
	return turn
}

func (s *session) send(prompt string) turn {
	s.w.t.Helper()
	fmt.Fprintf(s.stdin, `{"type":"user","message":{"role":"user","content":%s}}`+"\n", toJSON(prompt))
	var events []gjson.Result
	for {
		line, err := s.stdout.ReadString('\n')
		if err != nil {
			s.close()
			s.w.t.Fatalf("the client ended during %q: %s\n%s", prompt, events, &s.stderr)
		}
		event := gjson.Parse(line)
		if events = append(events, event); event.Get("type").Str != "result" {
			continue
		}
		turn, unused := s.w.model.played()
		if len(unused) > 0 || event.Get("is_error").Bool() {
			s.w.t.Fatalf("%q ended with %d replies not asked for: %s", prompt, len(unused), line)
		}
		s.id, turn.result, turn.events = event.Get("session_id").Str, event.Get("result").Str, events
		return turn
	}
}
