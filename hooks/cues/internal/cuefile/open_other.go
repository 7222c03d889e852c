//go:build !unix

package cuefile

// guardedOpen has no flags to offer here: the look before opening is the guard.
const guardedOpen = 0
