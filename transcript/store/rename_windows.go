package store

import (
	"errors"

	"golang.org/x/sys/windows"
)

// isBusy knows the errors for an open target, and for an open source.
func isBusy(err error) bool {
	return errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}
