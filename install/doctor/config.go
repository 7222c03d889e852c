package doctor

import (
	"context"
	"os"
)

func (e *exam) checkConfig(context.Context) {
	if _, err := e.Store.Config(); err != nil {
		e.fail(hintOf(err, "mend or delete the file; no setting in it is required"), "%v", err)
	} else if _, err := os.Stat(e.Store.ConfigPath()); err == nil {
		e.ok("%s is valid.", e.Store.ConfigPath())
	}
}
