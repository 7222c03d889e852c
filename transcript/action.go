package transcript

// Action says what a call does, whatever its host calls the tool.
type Action uint8

// The actions of a call.
const (
	OtherAction Action = iota
	Shell              // runs Call.Command
	Read               // reads Call.Path or, without one, searches or fetches
	Edit               // changes or creates Call.Path
	Delegate           // starts a subagent
	Ask                // puts a question or a plan to the person
)
