//go:build !linux && !darwin

package store

func syncAtOnce([]string) bool { return false }
