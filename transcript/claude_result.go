package transcript

import (
	"strconv"
	"strings"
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

// claudeSummary removes what the client puts around every summary.
func claudeSummary(summary string) string {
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
