package service

import (
	"fmt"
	"strings"
	"time"
)

const label = "carryover.watch"

// unload stops the agent, if it is loaded, and waits until launchd has let go of
// it. bootout returns before that, and a bootstrap meanwhile fails.
func unload(sleep func(time.Duration)) error {
	const pause, patience = 100 * time.Millisecond, 30 * time.Second // launchd kills after 20 s
	agent := domain() + "/" + label
	_ = run("launchctl", "bootout", agent) // it fails unless one is loaded
	for waited := time.Duration(0); run("launchctl", "print", agent) == nil; waited += pause {
		if waited >= patience {
			return fmt.Errorf("launchd has not stopped %s after %v", agent, patience)
		}
		sleep(pause)
	}
	return nil
}

func (s Service) agent() string {
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
	var environment strings.Builder
	for _, v := range s.variables() {
		fmt.Fprintf(&environment, "\n\t\t<key>%s</key>\n\t\t<string>%s</string>", v.name, escape(v.path))
	}
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key>
	<string>%s</string>
	<key>ProgramArguments</key>
	<array>
		<string>%s</string>
		<string>watch</string>
	</array>
	<key>EnvironmentVariables</key>
	<dict>%s
	</dict>
	<key>RunAtLoad</key>
	<true/>
	<key>KeepAlive</key>
	<dict>
		<key>SuccessfulExit</key>
		<false/>
	</dict>
	<key>ThrottleInterval</key>
	<integer>30</integer>
	<key>ProcessType</key>
	<string>Background</string>
</dict>
</plist>
`, label, escape(s.Binary), &environment)
}
