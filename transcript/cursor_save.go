package transcript

import (
	"errors"
	"strings"

	"github.com/carryover/carryover/transcript/flat"
)

// cursorFormat changes whenever cursorState or the meaning of its values does.
const cursorFormat = "cursor 5\n"

var errCursorFormat = errors.New("not a cursor of this release")

// MarshalBinary saves the Cursor. The form may change with any release, so it
// belongs in a cache.
func (c *Cursor) MarshalBinary() ([]byte, error) {
	return flat.Append([]byte(cursorFormat), &c.state), nil
}

// UnmarshalBinary restores what MarshalBinary saved.
func (c *Cursor) UnmarshalBinary(data []byte) error {
	c.state = cursorState{}
	state, ok := strings.CutPrefix(string(data), cursorFormat)
	if !ok {
		return errCursorFormat
	}
	return flat.Read(state, &c.state)
}
