package exchange

// Result is what a sync did.
type Result struct {
	Remote   string `json:"remote"`
	Received Amount `json:"received"`
	Sent     Amount `json:"sent"`
	Removed  int    `json:"removed"` // files that left the remote's newest commit
	// Erased says that some of those were erased by the user, and not only merged.
	Erased bool `json:"erased"`
}

// Amount is what went one way.
type Amount struct {
	Sessions   int   `json:"sessions"`
	Notes      int   `json:"notes"` // entries of the logs
	Links      int   `json:"links"` // records of which folders are one project
	Forgotten  int   `json:"forgotten"`
	Redactions int   `json:"redactions"`
	Files      int   `json:"files"`
	Bytes      int64 `json:"bytes"`

	sessions map[string]bool
}

func (m *Amount) add(name string, size int) {
	m.Files, m.Bytes = m.Files+1, m.Bytes+int64(size)
	switch topOf(name) {
	case "archive":
		if m.sessions == nil {
			m.sessions = map[string]bool{}
		}
		dir, _ := splitName(name)
		m.sessions[dir] = true
		m.Sessions = len(m.sessions)
	case "notes":
		m.Notes++
	case "forgotten":
		m.Forgotten++
	case "redactions":
		m.Redactions++
	default:
		m.Links++
	}
}
