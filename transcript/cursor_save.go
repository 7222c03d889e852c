package transcript

import (
	"bytes"
	"encoding/gob"
)

// MarshalBinary saves the Cursor. The form may change with any release, so it
// belongs in a cache.
func (c *Cursor) MarshalBinary() ([]byte, error) {
	var b bytes.Buffer
	err := gob.NewEncoder(&b).Encode(&c.state)
	return b.Bytes(), err
}

// UnmarshalBinary restores what MarshalBinary saved.
func (c *Cursor) UnmarshalBinary(data []byte) error {
	c.state = cursorState{}
	return gob.NewDecoder(bytes.NewReader(data)).Decode(&c.state)
}
