package service

import (
	"fmt"
	"strings"
)

const (
	unitName = "carryover.service"
	target   = "default.target"
)

func (s Service) unit() (string, error) {
	if strings.ContainsAny(s.Binary, `"'\`) {
		return "", fmt.Errorf("systemd runs no program with a quote or backslash in its path, as in %s", s.Binary)
	}
	// A dollar sign is special only in a command's arguments.
	quote := func(word string) string {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%").Replace(word) + `"`
	}
	var environment strings.Builder
	for _, v := range s.variables() {
		fmt.Fprintf(&environment, "\nEnvironment=%s", quote(v.name+"="+v.path))
	}
	return fmt.Sprintf(`[Unit]
Description=carryover: archive coding agents' transcripts

[Service]
ExecStart=%s watch%s
Restart=on-failure
RestartSec=30
Nice=10
IOSchedulingClass=idle

[Install]
WantedBy=%s
`, quote(s.Binary), &environment, target), nil
}
