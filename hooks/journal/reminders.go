package journal

// The kinds of entry for a note that was told at its moment. ID is the note's.
const (
	Reminder Kind = "reminder"
	Held     Kind = "held" // it stopped the call
)
