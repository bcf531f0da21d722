// Package snapshot writes the databases as an RDB file, exactly as they were at
// one instant, while commands go on changing them. Redis forks for this; a Go
// program cannot.
//
// # Owed keys
//
// Every key has a stamp. Starting a snapshot advances the store's stamp, which
// makes every key owed. A walk goes through the tables with a SCAN cursor,
// writing owed keys and restamping them. Anything that is about to change an
// owed key passes the keyspace's barrier, which has the key written first. New
// keys are born with the new stamp. So each old key is written once, before it
// has changed, and the order does not matter to a reader.
//
// The snapshot holds on to the tables it started with, under the numbers they
// had. SWAPDB therefore does not concern it, and a table that FLUSHDB gives up
// is freed when the walk is through.
//
// # Big values
//
// A value too big to write at once is captured instead (see [rdb.Capture]), and
// written in slices. A record must be contiguous, so each capture writes to a
// section of its own, and the sections take turns at the output:
//
//	main section   small keys ...        (held back)        small keys ...
//	capture                       header, members ... end
//
// # The writer
//
// Only the command goroutine reads live data. It hands finished chunks to a
// writer goroutine, and stops walking while that one is behind. The barrier
// cannot wait, so what it produces meanwhile goes to a spill file past a bound.
//
// # Ending early
//
// A snapshot that is aborted or fails still walks on, restamping without
// writing. Otherwise a later snapshot could take an old stamp for its own.
package snapshot
