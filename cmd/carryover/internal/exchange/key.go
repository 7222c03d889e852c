package exchange

import (
	"archive/tar"
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"filippo.io/age"
)

// maxFile bounds a sealed file. Segments have a third of it, and forges warn from 50 MB on.
const maxFile = 48 << 20

// key seals the store's files and names them. Its public half is never shown, so
// that only a holder of the key can make a file that opens.
type key struct {
	*age.X25519Identity
	text []byte // its one spelling, in capitals
}

func keyOf(identity *age.X25519Identity) key { return key{identity, []byte(identity.String())} }

func newKey() (key, error) {
	identity, err := age.GenerateX25519Identity()
	if err != nil {
		return key{}, err
	}
	return keyOf(identity), nil
}

// parseKey finds the identity in a file as any editor or shell saves it.
func parseKey(path string, data []byte) (key, error) {
	text := strings.ToUpper(string(bytes.ReplaceAll(data, []byte{0}, nil))) // UTF-16
	start := strings.Index(text, "AGE-SECRET-KEY-1")
	if start < 0 {
		return key{}, hinted{fmt.Errorf("%s holds no key", path), "a key is a line that starts with AGE-SECRET-KEY-1, as in the first machine's sync.key"}
	}
	identity, err := age.ParseX25519Identity(strings.Trim(strings.Fields(text[start:])[0], `"'`))
	if err != nil { // whose text could quote the key
		return key{}, hinted{fmt.Errorf("the key in %s is cut short or mistyped", path), "copy sync.key from another machine again"}
	}
	return keyOf(identity), nil
}

func (k key) file() []byte {
	return []byte("# carryover's sync key. It opens every transcript in the remote.\n" + k.String() + "\n")
}

// place returns the path in the remote for a path in the store.
func (k key) place(name string) string {
	mac := hmac.New(sha256.New, k.text)
	mac.Write([]byte(name))
	sum := hex.EncodeToString(mac.Sum(nil)[:16])
	return dataFolder + sum[:2] + "/" + sum[2:] + ".age"
}

// seal encrypts a tar archive of one file, so that age and tar alone restore it.
func (k key) seal(name string, data []byte) ([]byte, error) {
	var sealed bytes.Buffer
	sealed.Grow(len(data) + len(data)>>10 + 4<<10)
	encrypted, err := age.Encrypt(&sealed, k.Recipient())
	if err != nil {
		return nil, err
	}
	w := tar.NewWriter(encrypted)
	if err := w.WriteHeader(&tar.Header{Name: name, Size: int64(len(data)), Mode: 0o600, ModTime: time.Unix(0, 0)}); err != nil {
		return nil, err
	}
	_, err = w.Write(data)
	err = errors.Join(err, w.Close(), encrypted.Close())
	return sealed.Bytes(), err
}

func (k key) open(sealed []byte) (name string, data []byte, err error) {
	decrypted, err := age.Decrypt(bytes.NewReader(sealed), k)
	if err != nil {
		return "", nil, err
	}
	r := tar.NewReader(decrypted)
	header, err := r.Next()
	if err != nil {
		return "", nil, err
	}
	data = make([]byte, min(header.Size, int64(len(sealed))))
	if _, err = io.ReadFull(r, data); err == nil {
		_, err = io.Copy(io.Discard, decrypted) // only its end shows that it is whole
	}
	return header.Name, data, err
}
