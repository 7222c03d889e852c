package flat

import (
	"reflect"
	"testing"
	"time"
)

type Inner struct {
	Words []string
	Count int
}

type outer struct {
	Inner
	List         []Inner
	Bytes        []byte
	Small        uint8
	Yes, No      bool
	Then, Never  time.Time
	None         []uint32
	notForSaving *int
}

func sample() outer {
	return outer{
		Inner: Inner{[]string{"", "né"}, -300}, List: []Inner{{Count: 1 << 40}, {}}, Bytes: []byte{0, 255}, Small: 200, Yes: true,
		Then: time.Date(2026, 3, 2, 9, 0, 0, 5, time.UTC),
	}
}

func TestReadGivesWhatWasAppended(t *testing.T) {
	saved := sample()
	saved.notForSaving = new(1)
	var got outer
	if err := Read(string(Append(nil, &saved)), &got); err != nil || !reflect.DeepEqual(got, sample()) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestReadRefusesWhatIsCutOrTooLong(t *testing.T) {
	data := string(Append(nil, new(sample())))
	bad := []string{data + "\x00", "\xff\xff\xff\xff\xff\xff\xff\xff\x7f" + data}
	for n := range len(data) {
		bad = append(bad, data[:n])
	}
	for _, data := range bad {
		if Read(data, new(outer)) == nil {
			t.Errorf("%q was read", data)
		}
	}
}
