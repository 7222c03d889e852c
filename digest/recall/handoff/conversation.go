package handoff

import (
	"slices"

	"github.com/carryover/carryover/digest/recall/internal/speech"
	"github.com/carryover/carryover/transcript"
)

// maxMessages is more than any handoff has room for.
const maxMessages = 400

// message is a record with a summary, the user's words or an agent's reply, as
// yet unmasked.
type message struct {
	transcript.Record
	reader speech.Reader // as it stood before the record
}

// messageOf leaves out a record's calls and results.
func messageOf(r *transcript.Record, reader speech.Reader) message {
	return message{transcript.Record{Kind: r.Kind, UUID: r.UUID, Offset: r.Offset, Seq: r.Seq, Abandons: r.Abandons, Host: r.Host, Prompt: r.Prompt, Text: r.Text, Words: r.Words}, reader}
}

// parts returns the message's texts, masked.
func (m message) parts() []speech.Part { return m.reader.Parts(&m.Record, nil) }

// conversation is the last summary, and the user's messages and the agent's
// closing replies since.
type conversation struct {
	summary  *message
	messages []message
	reader   speech.Reader
}

func (c *conversation) fold(r *transcript.Record) {
	m := messageOf(r, c.reader)
	c.reader.Pass(r)
	if r.Abandons != 0 {
		c.messages = slices.DeleteFunc(c.messages, func(m message) bool { return m.Seq >= r.Abandons })
		if c.summary != nil && c.summary.Seq >= r.Abandons {
			c.summary = nil
		}
	}
	switch n := len(c.messages); {
	case r.Kind == transcript.Boundary:
		c.messages = slices.DeleteFunc(c.messages, func(m message) bool { return !r.Keeps(m.Seq) })
	case r.Kind == transcript.Summary:
		c.summary = &m
	case r.Kind == transcript.Agent && r.Text != "" && n > 0 && c.messages[n-1].Kind == transcript.Agent:
		c.messages[n-1] = m // the one before did not close its turn
	case r.Kind == transcript.Agent && r.Text != "", len(r.Words) > 0:
		c.messages = append(c.messages, m)
	}
	if len(c.messages) > maxMessages {
		c.messages = slices.Delete(c.messages, 1, 2) // the first says what it is all for
	}
}
