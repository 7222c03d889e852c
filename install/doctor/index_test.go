package doctor

import (
	"os"
	"strings"
	"testing"

	"github.com/carryover/carryover/digest/recall"
	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/transcript/archive"
)

func TestIndex(t *testing.T) {
	p := newPatient(t)
	expect := func(status Status, message string) {
		t.Helper()
		e := exam{Machine: p.Machine}
		if e.checkIndex(t.Context()); len(e.findings) != 1 || e.findings[0].Status != status || !strings.Contains(e.findings[0].Message, message) {
			t.Errorf("got %+v, want %s: %s", e.findings, status, message)
		}
	}
	s := fake.New("5e551011-aaaa")
	s.Turn("Add a coupon field.")
	src, err := archive.Gather(s.Save(t, p.ClaudeDir))
	p.must(err)
	_, err = archive.Capture(t.Context(), p.Store, src, p.Now)
	p.must(err)
	expect(OK, "0 of 1")

	_, err = recall.Update(t.Context(), p.Store, recall.Options{})
	p.must(err)
	expect(OK, "Every page is intact")

	path := p.Store.Path("index", "index.db")
	data, err := os.ReadFile(path)
	p.must(err)
	data[len(data)-100] ^= 1
	p.write(path, string(data))
	expect(Warn, "damaged")

	data[63]++ // the format's version
	p.write(path, string(data))
	expect(Warn, "newer")
}
