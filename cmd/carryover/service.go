package main

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/carryover/carryover/install/service"
	"github.com/carryover/carryover/transcript"
)

type serviceCmd struct {
	Install serviceInstallCmd `cmd:"" help:"Start the watcher now and at each login."`
	Remove  serviceRemoveCmd  `cmd:"" help:"Stop the watcher and delete its service."`
	Print   servicePrintCmd   `cmd:"" help:"Print the systemd unit or launchd agent."`
}

// service returns this system's service, without its binary.
func (a *app) service() service.Service {
	s := service.Service{Manager: service.Systemd, ClaudeDir: a.claudeDir, StoreDir: a.storeDir, Home: a.home, ConfigDir: a.getenv("XDG_CONFIG_HOME")}
	s.CodexHome, s.GeminiHome = a.getenv(transcript.Codex.Variable()), a.getenv(transcript.Gemini.Variable())
	if runtime.GOOS == "darwin" {
		s.Manager = service.Launchd
	}
	return s
}

func (a *app) runnableService() (s service.Service, err error) {
	if _, err := a.store(); err != nil {
		return s, err
	}
	s = a.service()
	s.Binary, err = a.stableBinary()
	return s, err
}

type serviceInstallCmd struct{}

func (serviceInstallCmd) Run(a *app) error {
	s, err := a.runnableService()
	if err != nil {
		return err
	}
	if a.home == "" {
		return hinted{errors.New("no home folder to put the service in"), "set HOME"}
	}
	if err := s.Install(); errors.Is(err, service.ErrNoManager) {
		return hinted{err, "the service is optional; to archive without it, run `carryover watch --once` on a schedule"}
	} else if err != nil {
		return err
	}
	a.out.Wrapped(a.out.Good("✓ "), fmt.Sprintf("Installed %s and started the watcher.", a.tilde(s.Path())))
	a.out.Wrapped("  ", fmt.Sprintf("It keeps a raw copy of every session in %s, private to you.", a.tilde(a.storeDir)))
	return nil
}

type serviceRemoveCmd struct{}

func (serviceRemoveCmd) Run(a *app) error {
	s := a.service()
	if !s.Installed() {
		a.out.Line("No service is installed.")
		return nil
	}
	if err := s.Remove(); err != nil {
		return err
	}
	a.out.Wrapped(a.out.Good("✓ "), fmt.Sprintf("Removed %s. The archive stays.", a.tilde(s.Path())))
	return nil
}

type servicePrintCmd struct {
	For *service.Manager `enum:"systemd,launchd" placeholder:"MANAGER" help:"Print for systemd or for launchd, whichever this system has."`
}

func (c servicePrintCmd) Run(a *app) error {
	s, err := a.runnableService()
	if err != nil {
		return err
	}
	if c.For != nil {
		s.Manager = *c.For
	}
	text, err := s.Text()
	fmt.Fprint(a.stdout, text)
	return err
}
