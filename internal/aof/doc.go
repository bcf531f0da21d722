// Package aof keeps the append-only file in the multi-part layout of Redis 7.
//
// A folder holds a base, which is a snapshot; increments, which are the
// commands that have changed the data since, as a client would send them; and
// a manifest that names both:
//
//	file appendonly.aof.2.base.rdb seq 2 type b
//	file appendonly.aof.2.incr.aof seq 2 type i
//
// A rewrite lists a fresh increment, moves the log to it at the instant a
// snapshot starts, and then lists that snapshot in place of everything older.
// The manifest is only ever replaced whole, so at each moment it names a
// complete history.
//
// A failed sync leaves a hole on the disk that no later sync fills. The log then
// gives up its files and mends them, so that they still load until a rewrite
// has replaced them.
//
// [Folder] changes the set of files, [Log] appends to the last of them, and
// [Reader] reads commands back.
package aof
