// Package faults holds tests that put the real binary through kills, full
// disks, races, damaged caches and hostile files. Each ends on the same checks:
// nothing acknowledged is lost, `verify` passes, and no lock or process is left.
//
// They run on Linux. Those that mount a file system need root or user
// namespaces, and are skipped without.
package faults
