// Package replication speaks Redis's replication protocol, as a master and as a replica.
//
// A master's effects form a stream of requests. A history is one such stream,
// named by a random ID, and an offset counts its bytes: two servers with the
// same ID and offset hold the same data. A replica asks with PSYNC for the bytes
// after its offset. If the master still has them, in its backlog, that is a
// partial sync. Otherwise the replica gets a snapshot first, which is a full sync.
//
//	replica                                  master
//	PING, AUTH, REPLCONF ...           ->
//	PSYNC id offset+1                  ->
//	                                   <-    +CONTINUE id
//	                                   <-    or +FULLRESYNC id offset, then $size or $EOF:mark, and an RDB file
//	                                   <-    the stream
//	REPLCONF ACK offset, each second   ->
//
// A promoted replica starts a new history, and remembers the old ID with the
// offset at which the two part. So the other replicas, and the old master if it
// wrote nothing more, can go on with a partial sync.
//
// A replica passes its master's bytes on unchanged, so offsets agree along a
// chain. It counts a transaction only once all of it has run.
//
// All state belongs to the command goroutine. The link to a master and the
// writer of a snapshot have goroutines of their own, behind bounded queues.
package replication
