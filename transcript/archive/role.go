package archive

import (
	"path"
	"strings"

	"github.com/carryover/carryover/transcript"
)

// Host returns the host that wrote the file.
func (f File) Host() transcript.Host {
	host, _ := transcript.RoleOf(f.Name)
	return host
}

func (f File) role() transcript.Role {
	_, role := transcript.RoleOf(f.Name)
	return role
}

// IsTranscript reports whether f holds the records of a session or a subagent.
func (f File) IsTranscript() bool { return f.role() != transcript.Beside }

// IsSubagent reports whether f holds the records of a subagent.
func (f File) IsSubagent() bool { return f.role() == transcript.Subagent }

// Host returns the host whose session this is.
func (s Session) Host() transcript.Host {
	if len(s.Files) == 0 {
		return transcript.ClaudeCode
	}
	return s.Files[0].Host()
}

// Transcript returns the session's own transcript: if it has gone on in several
// files, the last. It is missing if the host had deleted it before the files
// beside it were captured.
func (s Session) Transcript() (File, bool) {
	for _, f := range s.Files {
		if f.role() == transcript.Own {
			return f, true
		}
	}
	return File{}, false
}

// leads reports whether the file of that name was the transcript at the last capture.
func (s Session) leads(name string) bool {
	host, role := transcript.RoleOf(name)
	base := path.Base(strings.ReplaceAll(s.Source, `\`, "/"))
	if host == transcript.ClaudeCode {
		return name == s.ID+".jsonl"
	}
	return role == transcript.Own && path.Base(name) == strings.TrimSuffix(base, ".zst")
}
