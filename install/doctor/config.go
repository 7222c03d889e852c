package doctor

import (
	"context"
	"os"
	"strings"

	"github.com/carryover/carryover/hooks/capture"
)

func (e *exam) checkConfig(context.Context) {
	config, err := e.Store.Config()
	if err != nil {
		e.fail(hintOf(err, "mend or delete the file; no setting in it is required"), "%v", err)
		return
	}
	var missing []string
	for _, dir := range config.ArchiveExclude {
		if _, err := os.Stat(capture.ExcludedFolder(dir, e.Getenv)); err != nil {
			missing = append(missing, dir)
		}
	}
	if len(missing) > 0 {
		e.warn("check the spelling, unless the folder is gone or on another machine",
			"archive.exclude in %s names what is no folder here: %s.", e.Store.ConfigPath(), strings.Join(missing, ", "))
	} else if _, err := os.Stat(e.Store.ConfigPath()); err == nil {
		e.ok("%s is valid.", e.Store.ConfigPath())
	}
}
