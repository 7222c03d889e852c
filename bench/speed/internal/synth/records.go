package synth

import (
	"fmt"
	"strconv"
	"strings"
)

func (s *Session) user(content, more string) {
	s.record("user", `"message":{"role":"user","content":`+content+`}`+more)
}

func (s *Session) assistant(block string) {
	fresh := s.rand.IntN(4000)
	s.record("assistant", fmt.Sprintf(`"message":{"model":"claude-opus","id":"msg_%s","type":"message","role":"assistant","content":[%s],`+
		`"stop_reason":null,"stop_sequence":null,"usage":{"input_tokens":3,"cache_creation_input_tokens":%d,"cache_read_input_tokens":%d,`+
		`"cache_creation":{"ephemeral_5m_input_tokens":0,"ephemeral_1h_input_tokens":%[3]d},"output_tokens":9,"service_tier":"standard",`+
		`"server_tool_use":{"web_search_requests":0,"web_fetch_requests":0},"inference_geo":"not_available"}},"requestId":"req_%[1]s"`,
		s.text.noise(24), block, fresh, 20_000+(s.written-s.window)/8))
}

// call writes a call and its result, which the client stores a second time in detail.
func (s *Session) call(tool, input, output, detail string, failed bool) {
	id := "toolu_" + s.text.noise(24)
	s.assistant(`{"type":"tool_use","id":"` + id + `","name":"` + tool + `","input":` + input + `,"caller":{"type":"direct"}}`)
	s.user(`[{"tool_use_id":"`+id+`","type":"tool_result","content":"`+output+`","is_error":`+strconv.FormatBool(failed)+`}]`,
		`,"toolUseResult":`+detail+`,"sourceToolAssistantUUID":`+s.parent)
}

func (s *Session) command(line, output string, failed bool) {
	detail := `{"stdout":"` + output + `","stderr":"","interrupted":false,"isImage":false,"noOutputExpected":false}`
	if failed {
		output = `Exit code 1\n` + output
		detail = `"Error: ` + output + `"`
	}
	s.call("Bash", `{"command":`+strconv.Quote(line)+`,"description":"`+s.text.words(6)+`"}`, output, detail, failed)
}

func (s *Session) bash() {
	t, size, failed := s.text, s.size(338, 1374), s.rand.IntN(17) == 0
	file, pkg := t.file(), t.word()
	var line, output string
	switch n := s.rand.IntN(20); {
	case n < 4:
		line, output = "cd "+s.cwd+" && go test ./"+pkg+"/... -run 'Test"+t.word()+"' -count=1 2>&1 | tail -40", t.log(size)+`ok  \tshop/`+pkg+`\t0.31s`
	case n < 5:
		line, output = "gofmt -l . && go vet ./... && golangci-lint run ./"+pkg+"/... 2>&1 | head -20", "0 issues."
	case n < 10:
		line, output = fmt.Sprintf(`grep -rn "%s\|%s" --include='*.go' . | head -30; echo "---"; sed -n '1,80p' %s`, t.word(), t.word(), file.name), file.part(t, size)
	case n < 13:
		line, output = "git diff --stat && git log --oneline -5 -- "+file.name, t.log(size)
	case n < 14:
		line = "git add " + file.name + " && git commit -m \"$(cat <<'EOF'\n" + t.words(8) + "\n\n" + t.words(60) + "\nEOF\n)\""
		output = fmt.Sprintf(`[main %07x] %s\n 1 file changed, 9 insertions(+)`, s.rand.IntN(1<<28), t.words(8))
	case n < 16:
		line, output = "python3 - <<'EOF'\nimport json\n"+strings.Repeat("print(json.load(open('"+t.word()+".json')))\n", 1+s.rand.IntN(30))+"EOF", t.log(size)
	case n < 17:
		line, output = fmt.Sprintf("gh pr view %d --json title,body,state", s.rand.IntN(900)), t.prose(size)
	default:
		line, output = "./bin/shop "+pkg+" --"+t.word()+" "+t.word()+" 2>&1", t.log(size)
	}
	if failed {
		output = t.log(size) + t.failure()
	}
	s.command(line, output, failed)
}

func (s *Session) path(f *file) string { return strconv.Quote(s.cwd + "/" + f.name) }

func (s *Session) edit() {
	f := s.text.file()
	before := f.part(s.text, s.size(300, 550))
	after := before + s.text.code(s.size(100, 250))
	s.call("Edit", `{"file_path":`+s.path(f)+`,"old_string":"`+before+`","new_string":"`+after+`","replace_all":false}`,
		"The file "+f.name+" has been updated successfully.",
		`{"filePath":`+s.path(f)+`,"oldString":"`+before+`","newString":"`+after+`","originalFile":"`+f.part(s.text, s.size(5000, 10_500))+
			`","structuredPatch":[{"oldStart":12,"oldLines":7,"newStart":12,"newLines":9,"lines":["+`+strings.ReplaceAll(after, `\n`, `","+`)+`"]}],"userModified":false}`, false)
}

func (s *Session) read() {
	f := s.text.file()
	content := f.part(s.text, s.size(2015, 4700))
	var numbered strings.Builder
	for i, line := range strings.Split(content, `\n`) {
		fmt.Fprintf(&numbered, `%d\t%s\n`, i+1, line)
	}
	s.call("Read", `{"file_path":`+s.path(f)+`}`, numbered.String(), `{"type":"text","file":{"filePath":`+s.path(f)+`,"content":"`+content+`"}}`, false)
}

// search stands in for all the other tools.
func (s *Session) search() {
	found := s.text.file().part(s.text, s.size(345, 2400))
	s.call("Grep", `{"pattern":"`+s.text.word()+`","output_mode":"content"}`, found, `{"mode":"content","numFiles":0,"content":"`+found+`"}`, false)
}

func (s *Session) prompt() {
	size, text := s.size(108, 1627), ""
	switch n := s.rand.IntN(12); {
	case size > 1000 && n < 6:
		text = `<task-notification>\n<task-id>` + s.text.noise(8) + `</task-id>\n<status>completed</status>\n<result>` + s.text.prose(size) + `</result>\n</task-notification>`
	case size > 1000 && n < 9:
		text = s.text.prose(100) + `\n\n` + s.text.log(size)
	case n == 0:
		text = "Never " + s.text.words(7) + ". " + s.text.prose(size)
	default:
		text = s.text.prose(size)
	}
	s.user(`"`+text+`"`, "")
}

func (s *Session) reply() {
	s.assistant(`{"type":"text","text":"` + s.text.prose(s.size(119, 422)) + `"}`)
}

func (s *Session) thinking() {
	s.assistant(`{"type":"thinking","thinking":"` + s.text.prose(s.size(250, 1000)) + `","signature":"` + s.text.noise(s.size(500, 1000)) + `"}`)
}

func (s *Session) progress() {
	output := s.text.file().part(s.text, s.size(120, 380))
	s.record("progress", `"data":{"type":"bash_progress","output":"`+output+`","fullOutput":"`+output+`","elapsedTimeSeconds":2,"totalLines":9},"toolUseID":"bash-progress-0","parentToolUseID":`+s.parent)
}

func (s *Session) attachment() {
	s.record("attachment", `"attachment":{"type":"edited_text_file","snippet":"`+s.text.file().part(s.text, s.size(300, 950))+`"}`)
}

func (s *Session) system() {
	s.record("system", `"subtype":"stop_hook_summary","hookCount":1,"hookInfos":[{"command":"make fmt","durationMs":81}],"hookErrors":[],"preventedContinuation":false,"level":"suggestion","toolUseID":`+s.uuid())
}

func (s *Session) snapshot() {
	var files []string
	for _, f := range s.text.files[:min(len(s.text.files), s.rand.IntN(16))] {
		files = append(files, `"`+f.name+`":{"backupFileName":"5c1e9a0b7d3f2e46@v2","version":2,"backupTime":"2026-03-02T09:00:00.000Z"}`)
	}
	s.raw(`{"type":"file-history-snapshot","messageId":`, s.parent, `,"snapshot":{"trackedFileBackups":{`, strings.Join(files, ","), `}},"isSnapshotUpdate":false}`)
}

func (s *Session) lastPrompt() {
	s.raw(`{"type":"last-prompt","lastPrompt":"`, s.text.words(25), `","sessionId":"`, s.id, `"}`)
}

func (s *Session) compact() {
	s.parent, s.window = "null", s.written
	s.record("system", `"subtype":"compact_boundary","compactMetadata":{"trigger":"auto","preTokens":167000}`)
	s.user(`"This session is being continued from a previous conversation.\n\nSummary:\n`+s.Summary()+`"`, `,"isCompactSummary":true`)
}
