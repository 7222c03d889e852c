package transcript

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/transcript/internal/split"
)

// envelope is the top level of a line. Its strings are raw JSON and point into
// the read buffer, so whatever a Record keeps must be a copy.
type envelope struct {
	kind, subtype, uuid, parent, timestamp string
	attachment, compaction                 string
	operation, content, origin             string
	feedback, plan, link                   string
	title, leaf                            string
	denied                                 bool
	sidechain, meta, summary, apiError     bool
	setting
	keep    keep
	message message
	detail  detail
}

// setting is the members that seldom change from one line to the next.
type setting struct{ session, cwd, branch, version, entrypoint string }

// isSetting also lists those that stand among them and are not used.
func isSetting(key string) bool {
	switch key {
	case "userType", "entrypoint", "cwd", "sessionId", "version", "gitBranch", "slug":
		return true
	}
	return false
}

func (e *envelope) set(key, raw string) {
	switch key {
	case "type":
		e.kind = bare(raw)
	case "subtype":
		e.subtype = bare(raw)
	case "uuid":
		e.uuid = raw
	case "parentUuid":
		e.parent = raw
	case "timestamp":
		e.timestamp = bare(raw)
	case "sessionId":
		e.session = raw
	case "cwd":
		e.cwd = raw
	case "gitBranch":
		e.branch = raw
	case "version":
		e.version = raw
	case "entrypoint":
		e.entrypoint = raw
	case "customTitle", "aiTitle", "summary":
		e.title = raw
	case "leafUuid":
		e.leaf = raw
	case "toolDenialKind":
		e.denied = bare(raw) != ""
	case "attachment":
		e.attachment = raw
	case "compactMetadata":
		e.compaction = raw
	case "operation":
		e.operation = raw
	case "content":
		e.content = raw
	case "origin":
		e.origin = raw
	case "userFeedback":
		e.feedback = raw
	case "planContent":
		e.plan = raw
	case "prUrl":
		e.link = raw
	case "isSidechain":
		e.sidechain = raw == "true"
	case "isMeta":
		e.meta = raw == "true"
	case "isCompactSummary":
		e.summary = raw == "true"
	case "isApiErrorMessage":
		e.apiError = raw == "true"
	}
}

// claudeDecoder turns the lines of one batch into records.
type claudeDecoder struct {
	envelope envelope
	// row is the text of the members that had the last line's setting: half of
	// all members, which one comparison passes if they come again.
	row   string
	inRow setting
	// copied is shared by the records that have the same values.
	copied   setting
	clock    clock
	terse    bool
	unwanted []string // the ids of the calls whose output Cursor.Terse spares
}

// split takes a line apart, and reports whether it was one whole object.
func (d *claudeDecoder) split(line string) bool {
	e := &d.envelope
	*e = envelope{keep: e.keep, message: message{blocks: e.message.blocks[:0]}, detail: detail{short: e.detail.short[:0]}}
	w, rowAt, inRow := split.Object(line, 0), -1, false
	for w.Next() {
		follows := inRow
		switch inRow = false; {
		case w.Key == "message":
			e.message.walk(&w)
		case w.Key == "toolUseResult":
			e.detail.walk(&w)
		case w.First() != '"' || !isSetting(w.Key) || rowAt >= 0 && !follows:
			e.set(w.Key, w.Value())
		case rowAt < 0 && w.Repeats(d.row):
			e.setting, rowAt, inRow = d.inRow, w.Mark(), true
		default:
			if rowAt < 0 {
				rowAt = w.Mark()
			}
			e.set(w.Key, w.Value())
			d.row, d.inRow, inRow = w.Since(rowAt), e.setting, true
		}
	}
	return w.Whole()
}

// decode fills r from a line, and says whether the line was whole and whether
// it was understood.
func (d *claudeDecoder) decode(line string, r *Record) (whole, known bool) {
	e := &d.envelope
	if !d.split(line) {
		return false, false
	}
	r.UUID, r.sidechain = field(e.uuid), e.sidechain
	r.id, r.parent = idOf(bare(e.uuid)), idOf(bare(e.parent))
	r.root = e.parent == "null"
	r.Time = d.clock.read(e.timestamp)
	known = true
	switch e.kind {
	case "user":
		d.dropUnwanted()
		known = decodeUser(e, r)
	case "assistant":
		known = decodeAgent(e, r)
		d.noteUnwanted(r.Calls)
	case "attachment":
		decodeAttachment(e, r)
	case "queue-operation":
		r.queue, r.queued = field(e.operation), unquote(joinedText(e.content, e.keep.of(maxText)))
	case "pr-link":
		r.Kind, r.Text = Link, field(e.link)
	case "custom-title", "ai-title", "summary":
		r.Title, r.named, r.titleOf = strings.TrimSpace(field(e.title)), e.kind == "custom-title", idOf(bare(e.leaf))
		return true, true
	case "system":
		if e.subtype == "compact_boundary" {
			decodeBoundary(e, r)
		}
	default:
		return true, isBookkeeping(e.kind)
	}
	r.Headless = isProgram(bare(e.entrypoint))
	c := &d.copied
	r.Session, r.Cwd, r.Branch, r.Version = shared(&c.session, e.session), shared(&c.cwd, e.cwd), shared(&c.branch, e.branch), shared(&c.version, e.version)
	return true, known
}

func (d *claudeDecoder) noteUnwanted(calls []Call) {
	const recent = 8
	for _, c := range calls {
		d.unwanted = slices.DeleteFunc(d.unwanted, func(id string) bool { return id == c.ID })
		if d.terse && (c.Does == Read || c.Does == Edit) {
			d.unwanted = newest(append(d.unwanted, c.ID), recent)
		}
	}
}

func (d *claudeDecoder) dropUnwanted() {
	e := &d.envelope
	if blocks := e.message.blocks; len(blocks) == 1 && !blocks[0].isError && slices.Contains(d.unwanted, bare(blocks[0].id)) {
		blocks[0].content, e.detail.short = `""`, e.detail.short[:0]
	}
}

// isBookkeeping lists the types that are known to hold nothing for us, so that
// Counts.Unknown rises only when the format changes.
func isBookkeeping(kind string) bool {
	switch kind {
	case "progress", "last-prompt", "permission-mode", "mode", "tag", "worktree-state",
		"agent-name", "agent-color", "agent-setting",
		"file-history-snapshot", "file-history-delta", "attribution-snapshot", "content-replacement",
		"prompt_snapshot", "atis-latch", "tools-used", "call-started", "cost-state":
		return true
	}
	return strings.HasPrefix(kind, "api-request")
}

func decodeBoundary(e *envelope, r *Record) {
	meta := gjson.Parse(e.compaction)
	r.Kind, r.trigger = Boundary, field(meta.Get("trigger").Raw)
	for _, list := range []string{"preservedMessages.uuids", "preservedMessages.allUuids"} {
		split.Elements(meta.Get(list).Raw, func(id string) { r.Preserved = append(r.Preserved, field(id)) })
	}
	if len(r.Preserved) == 0 && meta.Get("preservedSegment").IsObject() {
		r.Preserved = []string{field(meta.Get("preservedSegment.headUuid").Raw), field(meta.Get("preservedSegment.tailUuid").Raw)}
		r.segment = [2]id{idOf(r.Preserved[0]), idOf(r.Preserved[1])}
	}
}

func decodeAttachment(e *envelope, r *Record) {
	switch bare(split.Member(e.attachment, "type")) {
	case "hook_additional_context":
		r.Kind, r.Text = Injected, unquote(joinedText(gjson.Get(e.attachment, "content").Raw, e.keep.of(maxText)))
	case "queued_command":
		a := gjson.Parse(e.attachment)
		text := unquote(joinedText(a.Get("prompt").Raw, e.keep.of(maxText)))
		r.Notices = noticesIn(text)
		if a.Get("commandMode").Str == "prompt" && !a.Get("isMeta").Bool() && fromPerson(a.Get("origin").Raw) {
			r.queue, r.queued = queueDelivery, text
		} else {
			r.queue, r.queued = queueMachine, text
		}
	}
}

// joinedText copies content, which is a string or a list of strings and text
// blocks, into one raw string.
func joinedText(content string, limit int) string {
	if strings.HasPrefix(content, `"`) {
		return split.Clip(content, limit)
	}
	var parts []string
	split.Elements(content, func(raw string) {
		if raw[0] == '{' {
			var b block
			split.Members(raw, b.set)
			raw = b.text
		}
		if bare(raw) != "" {
			parts = append(parts, bare(split.Clip(raw, limit)))
		}
	})
	return split.Clip(`"`+strings.Join(parts, `\n`)+`"`, limit+maxField)
}

// isProgram reports whether the client was started by a program, and not by a person.
func isProgram(entrypoint string) bool {
	return strings.HasPrefix(entrypoint, "sdk") || strings.HasSuffix(entrypoint, "action") || entrypoint == "mcp"
}
