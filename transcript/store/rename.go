package store

import (
	"os"
	"time"
)

// renamePatience outlasts a reader or a virus scanner, and stays within a hook's deadline.
const renamePatience = time.Second

// rename is os.Rename, tried again while Windows refuses because a file is open.
func rename(from, to string) error {
	return retry(func() error { return os.Rename(from, to) }, isBusy, time.Sleep)
}

func retry(try func() error, passing func(error) bool, sleep func(time.Duration)) error {
	err := try()
	for pause, waited := time.Millisecond, time.Duration(0); passing(err) && waited < renamePatience; pause = min(2*pause, 50*time.Millisecond) {
		sleep(pause)
		waited += pause
		err = try()
	}
	return err
}
