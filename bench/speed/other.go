//go:build !unix

// Speed needs Unix, for its controls and its measure of memory.
package main

import "log"

func main() { log.Fatal("speed: the benchmarks need Unix") }
