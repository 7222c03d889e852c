package archive_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/carryover/carryover/transcript/archive"
)

const word = "walrus/tangerine"

func starred(content string) string {
	return strings.ReplaceAll(content, word, strings.Repeat("*", len(word)))
}

func (m *machine) redact() {
	m.t.Helper()
	must(m.t, m.store.Redact([]byte(word)))
	m.settle()
}

// lacksWord decodes every segment on the disk, listed or not.
func (m *machine) lacksWord() {
	m.t.Helper()
	decoder, err := zstd.NewReader(nil)
	must(m.t, err)
	defer decoder.Close()
	var all []byte
	for _, path := range m.files("*.zst") {
		data, err := os.ReadFile(path)
		must(m.t, err)
		all, err = decoder.DecodeAll(data, all)
		must(m.t, err)
	}
	if len(all) == 0 || strings.Contains(string(all), word) {
		m.t.Fatalf("the secret is in %v", m.files("*"))
	}
}

// receive does what a sync does, redactions first.
func (m *machine) receive(from *machine) {
	m.t.Helper()
	records, _ := os.ReadDir(from.store.Path("redactions"))
	for _, record := range records {
		data, err := os.ReadFile(from.store.Path("redactions", record.Name()))
		must(m.t, errors.Join(err, m.store.WriteFile(m.store.Path("redactions", record.Name()), data)))
	}
	offer, err := archive.Offer(background, from.store, id)
	must(m.t, err)
	must(m.t, archive.Receive(background, m.store, id, offer.Files, func(name string) ([]byte, error) { return os.ReadFile(from.store.Path("archive", id, name)) }))
}

func TestRedactionKeepsAddressesAndLaterCapturesKeepIt(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	old := "old " + word + "\n"
	m.put(old)
	// The secret lies across a frame's end, and across a capture's.
	content := records(1, mb)[:mb-5] + word + "\n" + boundary + word[:7]
	m.put(content)
	content += word[7:] + "\n"
	m.put(content)
	content += records(2, 1000)
	m.writeTo(m.beside("tool-results/a.txt"), word)
	m.put(content)
	before := m.session().Files[0].Newest()

	m.redact()
	m.lacksWord()
	m.holds(starred(old), starred(content))
	g := m.session().Files[0].Newest()
	if g.ID != before.ID || !slices.Equal(g.Boundaries, before.Boundaries) || g.Segments()[2] != before.Segments()[2] {
		t.Errorf("%+v became %+v", before.Segments(), g.Segments())
	}

	files := m.files("*")
	m.writeTo(m.path, content)
	if m.captureThoroughly(); !slices.Equal(files, m.files("*")) {
		t.Errorf("the host's unchanged copy added to %v", m.files("*"))
	}
	content = m.grow(content, word, 35)
	m.holds(starred(old), starred(content))
	m.lacksWord()
	m.put(starred(content) + "restored, and resumed\n")
	m.holds(starred(old), starred(content)+"restored, and resumed\n")
}

func TestCaptureAppliesARedactionThatWasCutShort(t *testing.T) {
	m := newMachine(t)
	m.put(word + "\n")
	must(t, m.store.Redact([]byte(word)))
	m.put(word + "\nmore\n")
	m.holds(starred(word + "\nmore\n"))
	m.lacksWord()
	discards := 0
	for range 2 {
		must(t, archive.AfterRedaction(m.store, func() error { discards++; return nil }))
	}
	if discards != 1 {
		t.Errorf("what derives from the archive was discarded %d times", discards)
	}
}

func TestSessionWithoutTheSecretIsNotRewritten(t *testing.T) {
	m := newMachine(t)
	m.grow("", "line", 3)
	files := m.files("*")
	if m.redact(); !slices.Equal(files, m.files("*")) {
		t.Errorf("%v became %v", files, m.files("*"))
	}
}

func TestRedactionReachesAnotherMachine(t *testing.T) {
	t.Parallel()
	for name, more := range map[string]func(m *machine, content string) string{
		"as it was":           func(_ *machine, content string) string { return content },
		"continued":           func(m *machine, content string) string { return m.grow(content, "line", 2) },
		"continued, with it":  func(m *machine, content string) string { return m.grow(content, word, 2) },
		"merged in the while": func(m *machine, content string) string { return m.grow(content, word, 35) },
	} {
		for _, exchange := range []func(from, to *machine){union, func(from, to *machine) { to.receive(from) }} {
			t.Run(name, func(t *testing.T) {
				a, b := newMachine(t), newMachine(t)
				content := a.grow("", word, 3)
				b.receive(a)
				b.now = a.now.Add(time.Hour)
				content = more(b, content)
				a.redact()
				exchange(b, a) // with the secret, as b has not heard yet
				a.settle()
				a.lacksWord()
				a.holds(starred(content))
				b.receive(a)
				b.lacksWord()
				for _, m := range []*machine{a, b} {
					m.put(content + "later\n")
					m.holds(starred(content) + "later\n")
				}
			})
		}
	}
}

func TestFailureAtEveryStepOfARedactionOrAReceipt(t *testing.T) {
	t.Parallel()
	original := newMachine(t)
	content := original.grow(original.grow("", word, 2), "line", 1)
	offer, err := archive.Offer(t.Context(), original.store, id)
	must(t, err)
	for step, reached := 0, new(true); *reached; step++ {
		m := newMachine(t)
		must(t, m.store.Redact([]byte(word)))
		faulty, at := failAt(t, m, step, true)
		reached = at
		_ = archive.Receive(t.Context(), faulty, id, offer.Files, func(name string) ([]byte, error) { return os.ReadFile(original.store.Path("archive", id, name)) })
		if problems := m.problems(); len(problems) > 0 {
			t.Fatalf("step %d: %v", step, problems)
		}
		m.receive(original)
		m.holds(starred(content))
		m.lacksWord()
	}
}

func TestReceiveRefusesDamagedFiles(t *testing.T) {
	from := newMachine(t)
	from.put("one\n")
	offer, err := archive.Offer(t.Context(), from.store, id)
	must(t, err)
	for _, bad := range offer.Files {
		m := newMachine(t)
		err := archive.Receive(t.Context(), m.store, id, offer.Files, func(name string) ([]byte, error) {
			data, err := os.ReadFile(from.store.Path("archive", id, name))
			if name == bad {
				data[9] ^= 1
			}
			return data, err
		})
		if err == nil || len(m.files("*")) > 0 {
			t.Errorf("with %s damaged: %v, %v", bad, err, m.files("*"))
		}
	}
	from.put("one\n" + word)
	from.redact()
	now, err := archive.Offer(t.Context(), from.store, id)
	if err != nil || now.Supersedes(offer.Files[0]) || !now.Supersedes(offer.Files[1]) {
		t.Errorf("%v, after %v: %v", now.Files, offer.Files, err)
	}
}

func TestRedactionOfADamagedSession(t *testing.T) {
	m := newMachine(t)
	content := m.grow("", word, 3)
	flip(t, m.files("*.zst")[1], 100)
	must(t, m.store.Redact([]byte(word)))
	if _, named := errors.AsType[archive.Problem](archive.Settle(t.Context(), m.store, id)); !named {
		t.Error("the segment that could not be searched was not named")
	}
	if got, _ := m.salvage(); got != starred(word+" 000\n\n"+word+" 002\n") {
		t.Errorf("salvaged %q", got)
	}

	m = newMachine(t) // with the transcript at hand, it is mended first
	m.grow("", word, 3)
	flip(t, m.files("*.zst")[1], 100)
	must(t, m.store.Redact([]byte(word)))
	m.captureThoroughly()
	m.holds(starred(content))
	m.lacksWord()
}

func TestSecretThatIsCapturedHalfWritten(t *testing.T) {
	for _, before := range []string{"", word + "\n"} {
		m := newMachine(t)
		m.redact()
		m.put(before + word[:3])
		m.put(before + word[:12])
		content := m.grow(before+word+"\n", "line", 2)
		m.holds(starred(content))
	}
}
