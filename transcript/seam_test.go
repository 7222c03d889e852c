package transcript

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// The linter keeps other code from a call's arguments and from raw lines, but
// cannot see into strings.
func TestOnlyAHostsFilesNameItsThings(t *testing.T) {
	things := regexp.MustCompile(`^(` +
		`Bash|PowerShell|Read|Edit|MultiEdit|Write|NotebookEdit|Grep|Glob|Agent|Task|TodoWrite|AskUserQuestion|ExitPlanMode|` + // tools
		`apply_patch|exec_command|run_shell_command|write_file|read_file|` +
		`file_path|notebook_path|old_string|new_string|run_in_background|` + // arguments
		`parentUuid|toolUseResult|compact_boundary|session_meta|compacted|` + // lines
		`subagents|tool-results|chats|rollout-|\.claude|\.codex|\.gemini` + // folders
		`)$|^\.(claude|codex|gemini)/`)
	// Fixtures and rigs stand in for a host.
	exempt := regexp.MustCompile(`claude|codex|gemini|_test\.go$|^(\.|testdata/|bench/(e2e|faults|speed|demo|internal/replay)/)`)
	seen := 0
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") {
			return err
		}
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		name := filepath.ToSlash(path[len("../"):])
		for node := range ast.Preorder(file) {
			if call, ok := node.(*ast.CallExpr); ok && joinsProjects(call) && !exempt.MatchString(name) {
				t.Errorf("%s: use Folder.Root", files.Position(call.Pos()))
			}
			literal, ok := node.(*ast.BasicLit)
			if !ok || literal.Kind != token.STRING {
				continue
			}
			if text, _ := strconv.Unquote(literal.Value); !things.MatchString(text) {
				continue
			}
			if seen++; !exempt.MatchString(name) {
				t.Errorf("%s: %s belongs in a file named after its host", files.Position(literal.Pos()), literal.Value)
			}
		}
		return nil
	})
	if err != nil || seen == 0 {
		t.Errorf("%d names were met: %v", seen, err)
	}
}

// joinsProjects tells Claude Code's folder from our own uses of that word.
func joinsProjects(call *ast.CallExpr) bool {
	function, ok := call.Fun.(*ast.SelectorExpr)
	return ok && function.Sel.Name == "Join" && slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		literal, ok := arg.(*ast.BasicLit)
		return ok && literal.Value == `"projects"`
	})
}
