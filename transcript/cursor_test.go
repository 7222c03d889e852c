package transcript

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carryover/carryover/testdata/fake"
)

func said(records []Record) string {
	var texts []string
	for _, w := range wordsOf(records) {
		texts = append(texts, w.Text)
	}
	return strings.Join(texts, " ")
}

func TestRewinds(t *testing.T) {
	for want, write := range map[string]func(*fake.Transcript){
		"a c": func(s *fake.Transcript) { at := s.Turn("a"); s.Turn("b"); s.Parent = at; s.Turn("c") },
		"a d": func(s *fake.Transcript) {
			at := s.Turn("a")
			s.User("b")
			s.Parent = at
			s.User("[Image #9]")
			s.Parent = at
			s.User("d")
		},
		"edited": func(s *fake.Transcript) { s.User("first"); s.Parent = ""; s.User("edited") },
		"anew":   func(s *fake.Transcript) { s.Turn("first"); s.Parent = ""; s.Turn("anew") },
		"unknown parent too": func(s *fake.Transcript) {
			s.Turn("unknown")
			s.Parent = "gone"
			s.Turn("parent")
			s.Compact(fake.Vague)
			s.Parent = ""
			s.Turn("too")
		},
		"parallel calls": func(s *fake.Transcript) {
			s.User("parallel")
			at := s.Look("a")
			s.Look("b")
			s.Parent = at
			s.User("calls")
		},
	} {
		s := fake.New("s1")
		write(s)
		if records, _ := conversation(t, s.Bytes()); said(records) != want {
			t.Errorf("got %q, want %q", said(records), want)
		}
	}
}

func TestResultsFindTheirCalls(t *testing.T) {
	s := fake.New("s1")
	first, second := s.Use("Bash", fake.Fields{"command": "one"}), s.Use("Bash", fake.Fields{"command": "two"})
	s.Finish(second, fake.Result{Output: "2<system-reminder>x</system-reminder>"})
	s.Finish(first, fake.Result{Output: "1"})
	s.Finish("late", fake.Result{Output: "3"})
	s.Add("assistant", fake.Message([]fake.Fields{{"type": "tool_use", "id": "late", "name": "Bash", "input": fake.Fields{"command": "three"}}}))
	s.User("<bash-input>four</bash-input>")
	s.User("<bash-stdout>4</bash-stdout><bash-stderr></bash-stderr>")
	s.Use("Bash", fake.Fields{"command": "unanswered"})
	records, _ := conversation(t, s.Bytes())
	var got []string
	for _, r := range records {
		for _, result := range r.Results {
			got = append(got, result.Call.Arg("command")+"="+result.Output())
		}
	}
	if want := []string{"two=2", "one=1", "three=3", "four=4"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBadLinesCostOnlyThemselves(t *testing.T) {
	s := fake.New("s1")
	s.WriteString("\ufeff")
	s.User("a")
	s.WriteString("\nnot json \xff\n" + strings.Repeat("[", 1<<20) + "\n" + `{"type":"novel"}` + "\n")
	s.WriteString(`{"parentUuid":null,"type":"user","message":{"content":"cut of`)
	s.WriteString(`{"parentUuid":"x","type":"user","message":{"content":"b"}}` + "\n")
	s.Call("Read", fake.Fields{}, fake.Result{Output: strings.Repeat("x", 3<<20)})
	s.User("c")
	data := append(bytes.ReplaceAll(s.Bytes(), []byte("\n"), []byte("\r\n")), `{"type":"user","message":{"content":"torn"},"uu`...)
	records, counts := conversation(t, data)
	if want := (Counts{Records: 6, Unknown: 1, Blank: 1, Broken: 3, Torn: 1}); said(records) != "a b c" || counts != want {
		t.Errorf("got %q and %+v, want %+v", said(records), counts, want)
	}
}

func TestUTF16IsNamed(t *testing.T) {
	if _, err := ReadOutline(t.Context(), strings.NewReader("\xff\xfe{\x00")); !errors.Is(err, errUTF16) {
		t.Errorf("got %v", err)
	}
}

func TestReplaysKeepTheirFirstPlace(t *testing.T) {
	for _, between := range []int{0, 2 * horizon} {
		s := fake.New("s1")
		s.Turn("old")
		replay := bytes.Clone(s.Bytes())
		for range between {
			s.Add("progress", nil)
		}
		s.Turn("new")
		s.Write(replay)
		s.Turn("newer")
		if records, counts := conversation(t, s.Bytes()); said(records) != "old new newer" || counts.Replayed != 4 {
			t.Errorf("%d records between: got %q with %d replayed", between, said(records), counts.Replayed)
		}
	}
}

func TestFollowSurvivesARewrite(t *testing.T) {
	s := fake.New("s1")
	s.Turn("a")
	cut := s.Len()
	s.Turn("b")
	var c Cursor
	var records []Record
	follow := func(data []byte) {
		if err := c.Follow(t.Context(), bytes.NewReader(data), int64(len(data)), collect(&records)); err != nil {
			t.Fatal(err)
		}
	}
	follow(s.Bytes())
	s.Turn("c")
	follow(s.Bytes()[cut+1:]) // about as long as before, with other bytes
	s.Reset()
	s.User("d")
	follow(s.Bytes())
	if said(records) != "a b c d" {
		t.Errorf("got %q", said(records))
	}
}

func sample() []byte {
	s := fake.New("s1")
	at := s.Turn("a")
	s.Queue("enqueue", "mid")
	s.Fail("go test", "FAIL")
	s.Queue("remove", "")
	s.WriteString("\r\nbroken\n")
	s.Turn("b")
	s.Parent = at
	s.Turn("c")
	s.Compact(fake.Vague)
	s.Reject("Bash", fake.Fields{"command": "rm"}, "no")
	return s.Bytes()
}

// checkPieces saves and restores a Cursor at each cut.
func checkPieces(t interface{ Fatalf(string, ...any) }, follow func(*Cursor, []byte, *[]Record), data []byte, cuts []int) {
	var once, pieces Cursor
	var want, got []Record
	follow(&once, data, &want)
	for _, cut := range append(cuts, len(data)) {
		follow(&pieces, data[:cut], &got)
		saved, err := pieces.MarshalBinary()
		if err = errors.Join(err, pieces.UnmarshalBinary(saved)); err != nil {
			t.Fatalf("%v", err)
		}
	}
	for i := range min(len(got), len(want)) {
		got[i].End = want[i].End // a record is whole before its newline is there
	}
	if !reflect.DeepEqual(got, want) || once.Counts() != pieces.Counts() {
		t.Fatalf("cuts %v gave %+v, %+v\nwant %+v, %+v", cuts, pieces.Counts(), got, once.Counts(), want)
	}
}

func TestPiecesEqualOneRead(t *testing.T) {
	data := sample()
	follow := func(c *Cursor, data []byte, records *[]Record) {
		if err := c.Follow(t.Context(), bytes.NewReader(data), int64(len(data)), collect(records)); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		cuts := rapid.SliceOfN(rapid.IntRange(0, len(data)), 1, 12).Draw(t, "cuts")
		slices.Sort(cuts)
		checkPieces(t, follow, data, cuts)
	})
	for i, b := range data {
		if b == '\n' {
			checkPieces(t, follow, data, []int{i, i})
		}
	}
}

func FuzzCursor(f *testing.F) {
	for line := range bytes.Lines(sample()) {
		f.Add(line)
	}
	f.Add([]byte(`{"type":"user","message":{"content":"<a-b><command-name>/x</command-name></a-b>"},"toolUseResult":{"answers":{"q":"a"}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var c Cursor
		end := int64(0)
		err := c.Advance(t.Context(), bytes.NewReader(data), func(r *Record) {
			if r.Offset < end || r.End > int64(len(data)) {
				t.Fatalf("a record at %d..%d follows %d", r.Offset, r.End, end)
			}
			end = r.End
			for _, result := range r.Results {
				_ = result.Output() + result.Detail("x") + result.Call.Arg("command")
			}
		})
		if err != nil && !errors.Is(err, errUTF16) || c.Offset() < end {
			t.Fatalf("stopped at %d after a record that ends at %d: %v", c.Offset(), end, err)
		}
	})
}
