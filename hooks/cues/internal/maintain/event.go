package maintain

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/hooks/cues/internal/cuefile"
	"github.com/carryover/carryover/hooks/cues/internal/plan"
	"github.com/carryover/carryover/hooks/cues/internal/tree"
)

// autoQuestion identifies the generated query in files that MemHooks wrote,
// so it must stay the same byte for byte.
const autoQuestion = "What prior decisions, constraints, failures, fixes, rejected approaches, and unresolved issues involve files in this directory?"

// IsGenerated reports whether a question is the one that Event writes.
func IsGenerated(question string) bool { return strings.HasPrefix(question, autoQuestion) }

const (
	defaultAutoPaths = 12
	maxAutoPaths     = 256
)

// Event records the files that a tool call touched in the generated query of
// their folder, and returns how many MEMHOOKS.md files it wrote. It does
// nothing for another event or a project that is not enabled. The variables
// are MEMHOOKS_ROOT and MEMHOOKS_AUTO_PATHS, or nil if unset.
func Event(payload []byte, rootVariable, autoPathsVariable *string) (written int, err error) {
	if err := json.Unmarshal(payload, new(json.RawMessage)); err != nil {
		return 0, fmt.Errorf("%w: standard input is not one JSON value: %w", ErrArgument, err)
	}
	event := gjson.ParseBytes(payload)
	keys := pathKeys(event.Get("hook_event_name").Str)
	if keys == nil {
		return 0, nil
	}
	target, err := plan.Locate(cmp.Or(event.Get("cwd").Str, "."), rootVariable)
	if err != nil || !cuefile.Exists(rootFile(target)) {
		return 0, err
	}
	if err := requireEnabled(target); err != nil {
		return 0, err
	}
	folders := byFolder(target, mentioned(event.Get("tool_input"), keys, false, 1))
	limit, err := autoPaths(autoPathsVariable)
	if err != nil {
		return 0, err
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		changed, err := record(target.Root, folder, folders[folder], limit)
		if err != nil {
			return written, err
		}
		if changed {
			written++
		}
	}
	return written, nil
}

// pathKeys lists the keys of tool_input that hold paths, or nil for an event
// that is not the end of a tool call.
func pathKeys(event string) []string {
	keys := strings.Fields("path paths file files filename file_path filepath target source destination dest output output_path workdir cwd")
	switch event {
	case "post_tool_call":
		return keys
	case claudeEvent:
		return append(keys, claudePathKey)
	}
	return nil
}

// mentioned collects the strings, and lists of them, under the path keys.
func mentioned(v gjson.Result, keys []string, underKey bool, depth int) (paths []string) {
	if underKey && v.Type == gjson.String {
		return []string{v.Str}
	}
	if descend := v.IsArray() || v.IsObject() && !underKey; descend && depth <= tree.MaxDepth {
		v.ForEach(func(key, child gjson.Result) bool {
			paths = append(paths, mentioned(child, keys, underKey || slices.Contains(keys, strings.ToLower(key.Str)), depth+1)...)
			return true
		})
	}
	return paths
}

// byFolder groups the files among paths by folder, all named from the root
// with forward slashes. A missing file adds only its folder, to be pruned.
func byFolder(target plan.Target, paths []string) map[string][]string {
	folders := map[string][]string{}
	for _, path := range paths {
		if strings.TrimSpace(path) == "" || strings.Contains(path, "://") || strings.HasPrefix(path, "git@") {
			continue
		}
		resolved, exists, ok := fileOrGap(plan.From(target.Dir, path))
		if ok {
			resolved, ok = plan.Under(target.Root, resolved)
		}
		rel, err := filepath.Rel(target.Root, resolved)
		if !ok || err != nil || isSkipped(rel) {
			continue
		}
		folder := filepath.ToSlash(filepath.Dir(rel))
		files := folders[folder]
		if exists {
			files = append(files, filepath.ToSlash(rel))
		}
		folders[folder] = files
	}
	return folders
}

// fileOrGap resolves a regular file, or a missing name in a folder that exists.
func fileOrGap(path string) (resolved string, exists, ok bool) {
	resolved, info, err := plan.Real(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return resolved, true, err == nil && info.Mode().IsRegular()
	}
	parent, name := filepath.Split(strings.TrimRight(path, "/"))
	parent, info, err = plan.Real(parent)
	return filepath.Join(parent, name), false, err == nil && info.IsDir()
}

// isSkipped knows our own files, and folders that nobody edits by hand.
func isSkipped(rel string) bool {
	skipped := strings.Fields(".git .hg .svn .venv venv node_modules dist build target __pycache__ .idea .vscode .pytest_cache .mypy_cache")
	name := filepath.Base(rel)
	return name == cuefile.Name || name == cuefile.LockName || !utf8.ValidString(rel) ||
		slices.ContainsFunc(strings.Split(filepath.ToSlash(rel), "/"), func(part string) bool { return slices.Contains(skipped, part) })
}

func autoPaths(variable *string) (int, error) {
	if variable == nil {
		return defaultAutoPaths, nil
	}
	n, err := strconv.Atoi(strings.TrimSpace(*variable))
	if err != nil || n < 1 || n > maxAutoPaths {
		return 0, cuefile.Finding(cuefile.BadAutoPaths, "MEMHOOKS_AUTO_PATHS", fmt.Sprintf("%q is not a whole number from 1 to %d", *variable, maxAutoPaths))
	}
	return n, nil
}

func record(root, folder string, files []string, limit int) (bool, error) {
	path := filepath.Join(root, filepath.FromSlash(folder), cuefile.Name)
	if len(files) == 0 && !cuefile.Exists(path) {
		return false, nil
	}
	slices.Sort(files)
	return edit{path: path, create: true, change: func(queries []tree.Value) []tree.Value {
		queries = new(Pruned).prune(queries, roots(root, path))
		if len(files) == 0 {
			return queries
		}
		text := autoQuestion + " [scope: " + folder + "]"
		i := generated(queries, text)
		if i < 0 {
			i = generated(queries, autoQuestion) // the old form, without its scope
		}
		if i < 0 {
			i, queries = len(queries), append(queries, tree.MapOf(tree.Pair("tags", tree.ListOf(tree.Text(autoTag)))))
		}
		q := set(queries[i], "query", tree.Text(text))
		queries[i] = set(q, "resources", withFiles(q.Get("resources").Items, files, limit))
		return queries
	}}.apply()
}

func generated(queries []tree.Value, text string) int {
	return slices.IndexFunc(queries, func(q tree.Value) bool { return isGenerated(q) && queryText(q) == text })
}

// withFiles returns the other resources, then the newest files up to limit.
func withFiles(resources []tree.Value, names []string, limit int) tree.Value {
	var others, files []tree.Value
	for _, r := range resources {
		if isFile(r) {
			files = append(files, r)
		} else {
			others = append(others, r)
		}
	}
	touched := tree.Each(names, func(name string) tree.Value {
		return tree.MapOf(tree.Pair("name", tree.Text(name)), tree.Pair("kind", tree.Text("file")))
	})
	files = tree.Union(files, touched.Items, func(r tree.Value) string { return r.Get("name").Text })
	return tree.ListOf(append(others, files[max(len(files)-limit, 0):]...)...)
}
