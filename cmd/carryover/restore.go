package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/hooks/cmdline"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/links"
	"github.com/carryover/carryover/transcript/store"
)

type restoreCmd struct {
	Session    string `arg:"" help:"The session's id, or the start of it."`
	To         string `placeholder:"FILE" xor:"where" help:"Write here, and not into the host's folder; - is stdout."`
	Generation string `placeholder:"ID" help:"An older generation, by its id or by the number that sessions lists."`
	File       string `placeholder:"NAME" help:"Only this file of the session, such as subagents/agent-1.jsonl."`
	Here       bool   `xor:"where" help:"To be resumed in this folder. It is the default in a folder linked with the session's."`
	JSON       bool   `help:"Report as JSON."`
}

type restoreReport struct {
	Schema     int            `json:"schema"`
	Session    string         `json:"session"`
	Generation string         `json:"generation"`
	Size       int64          `json:"size"`
	Path       string         `json:"path"`
	Beside     []string       `json:"beside"`
	Whole      bool           `json:"whole"`
	Holes      []archive.Hole `json:"holes,omitempty"`
}

func (cmd *restoreCmd) Run(a *app) error {
	if cmd.To == "-" && cmd.JSON {
		return usageError{errors.New("--to - and --json would share stdout")}
	}
	session, err := a.archived(cmd.Session)
	if err != nil {
		return err
	}
	g, err := cmd.choose(session)
	if err != nil {
		return hinted{err, "`carryover sessions " + session.ID + "` lists its files and generations"}
	}
	if cmd.To == "-" {
		_, err := g.SalvageTo(a.stdout)
		return err
	}
	folder := a.folderFor(session)
	if session.Source == "" && session.Cwd != "" && session.Host() == transcript.ClaudeCode { // lost with a part of the manifest
		session.Source = folder.SourceIn(session.Cwd, session.ID+".jsonl")
	}
	if session, err = cmd.moved(a, session, folder); err != nil {
		return err
	}
	path := cmp.Or(cmd.To, folder.Place(g.File, session.Source))
	if path == "" {
		return hinted{fmt.Errorf("the folder in which session %s belongs is unknown", session.ID), "name a file with --to"}
	}
	size, err := g.Salvage(store.Disk{}, path)
	if errors.Is(err, fs.ErrExist) {
		return hinted{fmt.Errorf("%s exists already; nothing was changed", shown(path)), "restore never overwrites: name a new file with --to"}
	} else if err != nil && size == 0 {
		return err
	}
	loss, _ := errors.AsType[archive.Loss](err)
	report := restoreReport{Schema: schema, Session: session.ID, Generation: g.ID, Size: size, Path: path, Beside: []string{}, Holes: loss.Holes}
	own, _ := session.Transcript()
	isTranscript := g.File == own.Name
	if isTranscript && cmd.File == "" {
		beside, besideErr := cmd.restoreRest(a, session, folder, path)
		report.Beside, err = append(report.Beside, beside...), errors.Join(err, besideErr)
	}
	report.Whole = err == nil
	if cmd.JSON {
		return errors.Join(printJSON(a.stdout, report), err)
	}
	sign, verb := a.out.Good("✓"), "Restored"
	if !report.Whole {
		sign, verb = a.out.Bad("✗"), "Wrote what survives to"
	}
	text := fmt.Sprintf("%s %s (%s)", verb, shown(path), ui.Size(size))
	if len(report.Beside) > 0 {
		text += " and " + ui.Count(len(report.Beside), "file") + " beside it"
	}
	a.out.Line(sign, " ", a.tilde(text)) // unwrapped, so that the path can be copied
	if isTranscript && cmd.To == "" {
		a.out.Line("  ", a.out.Accent(resumeCommand(session)))
	}
	return err
}

// moved returns the session as if it had been started in the working folder, if
// it is to be resumed there. Its bytes stay as they are.
func (cmd *restoreCmd) moved(a *app, session archive.Session, folder transcript.Folder) (archive.Session, error) {
	cwd, err := os.Getwd()
	if err == nil {
		cwd, err = filepath.EvalSymlinks(cwd) // as the host sees it
	}
	project := transcript.Project(cwd)
	_, gone := os.Stat(session.Cwd)
	elsewhere := gone != nil || links.Top(project) != links.Top(session.Project)
	linked := elsewhere && slices.Contains(links.Of(store.Store{Dir: a.storeDir}, project), session.Project)
	switch source := folder.SourceIn(cwd, session.Source); {
	case err == nil && source != "" && (cmd.Here || linked):
		session.Cwd, session.Source = cwd, source
	case cmd.Here:
		return session, hinted{cmp.Or(err, fmt.Errorf("where %s keeps this folder's sessions is unknown", folder.Host.Product())), "name a file with --to"}
	}
	return session, nil
}

// folderFor returns the folder of the session's host: the one that the
// environment names, or else one that init did, or else the usual one.
func (a *app) folderFor(session archive.Session) transcript.Folder {
	host := session.Host()
	folder := transcript.Folder{Host: host, Dir: host.Dir(a.home, a.getenv)}
	named := transcript.NamedFolders(store.Store{Dir: a.storeDir}, a.claudeDir)
	if was := transcript.FolderOf(session.Source); a.getenv(host.Variable()) == "" && was.Host == host && slices.Contains(named, was) {
		return was
	}
	if i := slices.IndexFunc(named, func(f transcript.Folder) bool { return f.Host == host }); i >= 0 && a.getenv(host.Variable()) == "" {
		return named[i]
	}
	return folder
}

// restoreRest writes the files that go with the transcript at path.
func (cmd *restoreCmd) restoreRest(a *app, session archive.Session, folder transcript.Folder, path string) ([]string, error) {
	if cmd.To == "" {
		return session.RestoreRest(store.Store{Dir: a.storeDir}, folder, path)
	}
	if filepath.Ext(path) != ".jsonl" {
		return nil, nil
	}
	return session.RestoreBeside(store.Disk{}, path)
}

func (cmd *restoreCmd) choose(s archive.Session) (archive.Generation, error) {
	number, err := strconv.Atoi(cmd.Generation)
	isNumber := err == nil && len(cmd.Generation) < 4
	if cmd.Generation != "" && !isNumber {
		return s.Generation(cmd.Generation)
	}
	own, _ := s.Transcript()
	name := cmp.Or(filepath.ToSlash(cmd.File), own.Name, s.ID+".jsonl")
	f, ok := s.File(name)
	if !ok {
		f, ok = s.File(s.ID + "/" + name)
	}
	switch {
	case !ok:
		return archive.Generation{}, fmt.Errorf("the archive has no file %q of session %s", name, s.ID)
	case !isNumber:
		return f.Newest(), nil
	case number < 1 || number > len(f.Generations):
		return archive.Generation{}, fmt.Errorf("%s has %s, and none numbered %d", name, ui.Count(len(f.Generations), "generation"), number)
	}
	return f.Generations[number-1], nil
}

// resumeCommand starts in the session's folder, by which the host finds it.
func resumeCommand(s archive.Session) string {
	words := s.Host().Resume(s.ID)
	command := cmdline.Join(words[0], words[1:]...)
	if s.Cwd == "" {
		return command
	}
	return cmdline.In(s.Cwd, command)
}
