package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/carryover/carryover/hooks/cues"
)

type cuesHandoffCmd struct{}

// Run is another runtime's hook, so whatever goes wrong it prints a JSON
// object and succeeds.
func (cuesHandoffCmd) Run(a *app) error { //nolint:unparam // kong needs the result
	text, err := a.cueHandoff()
	if err != nil {
		fmt.Fprintln(a.stderr, "carryover: cues left out:", cueLine(err.Error()))
	}
	enc := json.NewEncoder(a.stdout)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(struct { // a reader that has gone needs no exit code
		Context string `json:"context,omitempty"`
	}{text})
	return nil
}

func (a *app) cueHandoff() (text string, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("internal error: %v", r)
		}
	}()
	payload, err := a.cuePayload()
	if err != nil {
		return "", err
	}
	chars, charsErr := cueLimit(a.getenv, "MEMHOOKS_MAX_CHARS", 24_000, 1, 1_000_000)
	guidance, guidanceErr := cueLimit(a.getenv, "MEMHOOKS_MAX_GUIDANCE_CHARS", 6000, 1, 100_000)
	seconds, secondsErr := cueLimit(a.getenv, "MEMHOOKS_RESOLVE_TIMEOUT", 5, 0.01, 120.0)
	if err := errors.Join(charsErr, guidanceErr, secondsErr); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Duration(seconds*float64(time.Second)))
	defer cancel()
	return cues.Handoff(ctx, cueEnv(), payload, cues.Limits{Chars: chars, GuidanceChars: guidance})
}

func cueLimit[N int | float64](getenv func(string) string, name string, fallback, least, most N) (N, error) {
	text := strings.TrimSpace(getenv(name))
	if text == "" {
		return fallback, nil
	}
	f, err := strconv.ParseFloat(text, 64)
	if n := N(f); err == nil && float64(n) == f && n >= least && n <= most {
		return n, nil
	}
	return 0, fmt.Errorf("%s is %q; use a value from %v to %v, such as %v", name, text, least, most, fallback)
}
