// Package persistence keeps a server's data on disk: it decides what to load at
// the start, saves dumps, runs the append-only file, and refuses writes while
// the disk fails.
//
// A [Manager] belongs to the command goroutine. Whatever waits for the disk runs
// elsewhere and reports back, except the log's own writes and the commands that
// are meant to block, such as SAVE.
//
// At most one file job, a background save or a rewrite, runs at a time, and
// while it does it has the [archive] to itself. Snapshots take turns too, with
// those for replicas: see [Manager.Snapshot].
package persistence
