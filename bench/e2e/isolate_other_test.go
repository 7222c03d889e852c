//go:build e2e && !linux

package e2e

import (
	"errors"
	"syscall"
)

func isolation() (*syscall.SysProcAttr, error) {
	return nil, errors.New("the client is run only in a network namespace, and those need Linux")
}

func loopbackUp() error { return errors.ErrUnsupported }
