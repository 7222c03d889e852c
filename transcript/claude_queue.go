package transcript

import (
	"slices"
	"strings"
)

// The attachments that deliver a queued text, as operations of their own.
const (
	queueDelivery = "delivery"
	queueMachine  = "machine"
)

const maxQueued = 32

// queue follows what was typed while the agent worked. Such words count from
// the moment that they are delivered, which old clients record by "remove"
// alone, and newer ones also by an attachment before or after it.
type queue struct {
	Waiting  []queued
	Removed  []string // delivered by "remove", so that their attachment adds nothing
	Dequeued bool     // the next prompt comes from the queue
}

type queued struct {
	Text      string
	Delivered bool
}

func (q *queue) apply(r *Record) {
	switch r.queue {
	case "enqueue":
		q.Waiting = newest(append(q.Waiting, queued{Text: r.queued}), maxQueued)
	case "dequeue":
		q.take(r.queued, func(string) bool { return true })
		q.Dequeued = true
	case "popAll":
		q.Waiting = nil
	case "remove":
		// A slash command waits for the turn's end, and lets later words pass. So
		// does the client's own text, which old clients take out without a record.
		item, ok := q.take(r.queued, func(text string) bool { return !isSlashCommand(text) && !isMachineText(text) })
		if !ok {
			item, ok = q.take(r.queued, func(text string) bool { return !isSlashCommand(text) })
		}
		if ok && !item.Delivered {
			q.Removed = newest(append(q.Removed, item.Text), maxQueued)
			r.Notices = noticesIn(item.Text)
			deliver(r, item.Text)
		}
	case queueDelivery, queueMachine:
		if i := slices.IndexFunc(q.Removed, func(text string) bool { return sameText(text, r.queued) }); i >= 0 {
			q.Removed = slices.Delete(q.Removed, i, i+1)
			return
		}
		if i := q.find(r.queued); i >= 0 {
			q.Waiting[i].Delivered = true
		}
		if r.queue == queueDelivery || isChannel(r.queued, false) {
			deliver(r, r.queued)
		}
	}
	if r.Prompt {
		if !q.Dequeued {
			q.Waiting = nil // left over from a client that was killed
		}
		q.Removed, q.Dequeued = nil, false
	}
}

// take removes the item with that text or, for no text, the first that fits.
func (q *queue) take(text string, fits func(string) bool) (queued, bool) {
	i := slices.IndexFunc(q.Waiting, func(item queued) bool {
		return text == "" && fits(item.Text) || text != "" && sameText(item.Text, text)
	})
	if i < 0 {
		return queued{}, false
	}
	item := q.Waiting[i]
	q.Waiting = slices.Delete(q.Waiting, i, i+1)
	return item, true
}

func (q *queue) find(text string) int {
	return slices.IndexFunc(q.Waiting, func(item queued) bool { return !item.Delivered && sameText(item.Text, text) })
}

func sameText(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }

func deliver(r *Record, text string) {
	if isChannel(text, false) {
		r.Words = channelWords(text)
	} else if !isRelayed(text) {
		r.Words = appendWords(nil, MidTurn, text)
	}
	if len(r.Words) > 0 {
		r.Kind = User
	}
}
