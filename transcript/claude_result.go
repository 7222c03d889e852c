package transcript

import (
	"strconv"
	"strings"

	"github.com/carryover/carryover/transcript/internal/split"
)

const (
	exitMark  = "Exit code "
	spillMark = "<persisted-output>"
)

// claudeEnding reads how a call ended from its output, which is still raw JSON.
// Only the start of an error counts, since an output can quote anything.
func claudeEnding(output string, isError bool, e *envelope) ending {
	end := ending{Benign: e.detail.benign, Unfinished: e.detail.unfinished}
	if !isError {
		end.HasStatus = !end.Benign
		return end
	}
	if rest, ok := strings.CutPrefix(output, exitMark); ok {
		number, rest, _ := strings.Cut(rest, `\n`)
		status, err := strconv.Atoi(number)
		end.Status, end.HasStatus, output = status, err == nil, rest
		end.Unfinished = end.Unfinished || strings.HasPrefix(output, "[Request interrupted") || strings.HasSuffix(output, "[Request interrupted by user for tool use]")
		return end
	}
	end.Unfinished = end.Unfinished || e.denied || hasAnyPrefix(output, "<tool_use_error>", `\u003ctool_use_error`, "[Request interrupted", "Cancelled",
		"PreToolUse", "Hook PreToolUse", "Permission to use", "Permission for this", "Permission denied by", "Claude requested permissions")
	return end
}

func claudeOutput(raw string) string { return withoutElement(unquote(raw), "system-reminder") }

// claudeText takes the client's wrappers off an output.
func claudeText(output string, isError bool) string {
	if isError && strings.HasPrefix(output, exitMark) {
		_, output, _ = strings.Cut(output, "\n")
	}
	switch leadingTag(output) {
	case "tool_use_error":
		return element(output, "tool_use_error")
	case "persisted-output":
		if _, preview, ok := strings.Cut(output, "\nPreview ("); ok {
			_, preview, _ = strings.Cut(preview, "\n")
			preview, _, _ = strings.Cut(preview, "</persisted-output>")
			return strings.TrimSuffix(strings.TrimSuffix(preview, "\n"), "\n...")
		}
	}
	if strings.HasPrefix(output, "(") && strings.HasSuffix(output, " completed with no output)") && !strings.Contains(output, "\n") {
		return ""
	}
	if last := strings.LastIndexByte(output, '\n'); strings.HasPrefix(output[last+1:], "Shell cwd was reset to ") {
		return output[:max(last, 0)]
	}
	return output
}

// claudeSpilled returns the path that a raw output names in its place.
func claudeSpilled(raw string) string {
	if !strings.Contains(raw[:min(len(raw), 64)], "persisted-output") {
		return ""
	}
	_, rest, _ := strings.Cut(unquote(raw), spillMark+"\n")
	line, _, _ := strings.Cut(rest, "\n")
	_, path, _ := strings.Cut(line, " saved to: ")
	return strings.TrimSpace(path)
}

// unframed removes what the client puts around every summary.
func (claude) unframed(summary string) string {
	if strings.HasPrefix(summary, "This session is being continued") {
		if _, rest, ok := strings.Cut(summary, "\n"); ok {
			summary = rest
		}
	}
	for _, closing := range [...]string{"\nIf you need specific details from before", "\nContinue the conversation from where", "\nPlease continue the conversation"} {
		if i := strings.LastIndex(summary, closing); i >= 0 {
			summary = summary[:i]
		}
	}
	return summary
}

// detail is the client's own account of a result, which mostly repeats it.
type detail struct {
	short                shortObject
	answers, annotations string // raw, like an envelope's
	benign, unfinished   bool
}

// walk reads and passes the current value of a line.
func (d *detail) walk(line *split.Walk) {
	*d = detail{short: d.short[:0]}
	w := line.Object()
	for w.Next() {
		raw := w.Value()
		d.note(w.Key, raw)
		switch {
		case w.Key == "answers":
			d.answers = raw
		case w.Key == "annotations":
			d.annotations = raw
		case len(raw) <= maxField/2:
			d.short.add(w.Key, raw)
		case w.Key == "plan" && raw[0] == '"':
			d.short.add(w.Key, split.Clip(raw, maxOutput))
		}
	}
	line.Past(&w)
}

// note picks out what says how the call ended.
func (d *detail) note(key, raw string) {
	switch key {
	case "returnCodeInterpretation":
		d.benign = bare(raw) != ""
	case "backgroundTaskId", "interrupted", "isAsync":
		d.unfinished = d.unfinished || raw == "true" || bare(raw) != ""
	case "status":
		d.unfinished = d.unfinished || raw == `"async_launched"` || raw == `"teammate_spawned"`
	}
}
