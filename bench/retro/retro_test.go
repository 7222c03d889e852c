package retro

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/carryover/carryover/bench/retro/internal/facts"
	"github.com/carryover/carryover/testdata/fake"
)

const rule = "Never touch the migrations folder, in any task"

// session has one compaction, after which a command and two files are needed again.
func session(id string) *fake.Transcript {
	s := fake.New(id)
	s.Turn(rule)
	s.Look("cart/tax.go")
	s.Fail("go test ./refund/", "--- FAIL: TestTwice")
	s.Compact("The agent edited total.go.")
	s.Bash("go test ./refund/", "ok")
	s.Look("cart/total.go")
	s.Look("cart/tax.go")
	return s
}

func text(name, content string) Source {
	return Source{Name: name, Size: int64(len(content)), Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(content)), nil }}
}

// run also checks that nothing is left behind.
func run(t *testing.T, o Options, sources ...Source) Report {
	t.Helper()
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	r, err := Run(t.Context(), sources, o)
	if left, _ := os.ReadDir(scratch); err != nil || len(left) > 0 {
		t.Fatalf("error %v, and left behind %v", err, left)
	}
	return r
}

func TestScores(t *testing.T) {
	other := fake.New("b")
	other.Cwd = "/home/dev/blog"
	other.Turn("Keep the tone of the old posts")
	other.Compact(`The user said "keep the tone of the OLD posts".`)
	var shares []float64
	o := Options{Progress: func(done, total int64) { shares = append(shares, float64(done)/float64(total)) }}
	r := run(t, o, text("a", session("a").String()), text("b", other.String()), text("empty", ""))
	p := r.Pooled
	if p.Compactions != 2 || r.Transcripts != 3 || p.Facts != (Counts{Commands: 1, Files: 2, Messages: 2}) || p.Summary.Seen != (Counts{Files: 1, Messages: 1}) {
		t.Errorf("got %+v", r)
	}
	if p.Digest.Seen.Commands != 1 || p.Digest.Seen.Messages != 2 || p.Naive.MaxSize > p.Digest.MaxSize || p.Naive.Seen.Commands != 1 {
		t.Errorf("digest %+v, naive %+v", p.Digest, p.Naive)
	}
	if len(r.Projects) != 2 || r.Projects[0].Project != "/home/dev/blog" || r.Projects[0].Facts != (Counts{Messages: 1}) {
		t.Errorf("projects %+v", r.Projects)
	}
	if len(r.Untrue) > 0 || r.Install != nil || p.Peer != nil {
		t.Errorf("got %+v", r)
	}
	if len(shares) < 4 || shares[1] <= 0 || shares[2] <= shares[1] {
		t.Errorf("progress went %v", shares)
	}
}

func TestUntrueItemsAreReportedMasked(t *testing.T) {
	secret := "ghp_" + strings.Repeat("a1B2", 9)
	w := facts.Window{Untrue: []facts.Contradiction{{Why: "why", Text: "use\x1b[2J " + secret}}}
	m := measurement{trials: []trial{added{boundary: 3}.score(w)}}
	if u := m.report().Untrue; len(u) != 1 || u[0].Boundary != 3 || !strings.HasPrefix(u[0].Text, "use [redacted") {
		t.Errorf("got %+v", u)
	}
}

func TestItemsReachTheJudge(t *testing.T) {
	// The transcript is another by the time that its facts are read.
	content, opened := session("a").String(), 0
	src := Source{Name: "a", Open: func() (io.ReadCloser, error) {
		if opened++; opened == 3 {
			content = strings.Replace(content, "Never", "Maybe", 1)
		}
		return text("", content).Open()
	}}
	if u := run(t, Options{}, src).Untrue; len(u) != 1 || u[0].Text != rule {
		t.Errorf("got %+v", u)
	}
}

func TestBadSourcesCostOnlyThemselves(t *testing.T) {
	content := session("b").String()
	shrinking := Source{Name: "shrinking", Open: func() (io.ReadCloser, error) {
		defer func() { content = content[:100] }()
		return text("", content).Open()
	}}
	locked := Source{Name: "locked", Open: func() (io.ReadCloser, error) { return nil, os.ErrPermission }}
	r := run(t, Options{}, locked, text("prose", "no records\n"), shrinking, text("good", session("a").String()))
	if len(r.Unread) != 3 || !strings.Contains(r.Unread[2].Error, "shrank") || r.Transcripts != 1 || r.Pooled.Compactions != 1 {
		t.Errorf("got %+v", r)
	}
}

func TestForkKnowsItsPastAndCountsOnce(t *testing.T) {
	dir, parent := t.TempDir(), session("parent")
	fork := fake.New("fork")
	for line := range strings.Lines(parent.String()) {
		if fork.Len() > 0 || strings.Contains(line, "compact_boundary") {
			fork.WriteString(line)
		}
	}
	fork.Parent = parent.Parent
	fork.Turn("go on")
	fork.Compact(fake.Vague)
	forked := text("fork", fork.String())
	forked.Path = fork.Save(t, dir)
	parent.Save(t, dir)

	p := run(t, Options{}, forked).Pooled
	if p.Compactions != 1 || p.Facts.EarlierMessages != 1 || p.Digest.Seen.EarlierMessages != 1 {
		t.Errorf("the fork alone: %+v", p)
	}
	if p := run(t, Options{}, forked, text("parent", parent.String()), text("copy", parent.String())).Pooled; p.Compactions != 2 {
		t.Errorf("with its parent and a copy: %d compactions", p.Compactions)
	}
}

func TestBeforeAndAfterTheInstall(t *testing.T) {
	s := session("a")
	installed := s.Now
	s.Compact(fake.Vague)
	s.Look("cart/tax.go")
	s.Compact(fake.Vague)
	want := Install{installed, Repeats{Compactions: 1, Reads: 2, Commands: 1}, Repeats{Compactions: 2, Reads: 0.5}}
	if got := run(t, Options{Installed: installed}, text("a", s.String())).Install; got == nil || *got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := run(t, Options{Installed: s.Now.Add(time.Hour)}, text("a", s.String())).Install; got != nil {
		t.Errorf("a history that ends before the install: %+v", got)
	}
}

func TestInterruption(t *testing.T) {
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Run(ctx, []Source{text("a", session("a").String())}, Options{Progress: func(done, _ int64) {
		if done > 0 {
			cancel()
		}
	}})
	if left, _ := os.ReadDir(scratch); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("error %v, and left behind %v", err, left)
	}
}
