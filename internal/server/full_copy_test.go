package server

import (
	"bytes"
	"io"
	"testing"

	"goredis/internal/config"
	"goredis/internal/disk/disktest"
	"goredis/internal/persistence"
	"goredis/internal/snapshot"
	"goredis/internal/wire"
)

// startOnDisk starts a server that logs to files, and returns a way to run a command on it.
func startOnDisk(t *testing.T, files *disktest.Disk) (*Server, func(args ...string) string) {
	t.Helper()
	s, err := Start(Options{
		Configure: func(r *config.Registry) error { return r.LoadMap(map[string]string{"appendonly": "yes"}) },
		Log:       io.Discard, Embedded: true, Files: files,
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	conn, err := wire.Dial(s.Addrs()[0].String())
	if err != nil {
		t.Fatal(err)
	}
	return s, func(args ...string) string {
		reply, err := conn.Call(args...)
		if err != nil {
			t.Fatal(err)
		}
		return reply.String()
	}
}

func TestFullCopyReplacesTheDataOnlyIfWhole(t *testing.T) {
	master, onMaster := startOnDisk(t, disktest.New())
	onMaster("SET", "new", "1")
	var file bytes.Buffer
	result := make(chan error, 1)
	master.loop.Do(func() {
		master.persistence.Snapshot(persistence.SnapshotRequest{
			Begin: func(options *snapshot.Options) error {
				options.Aux = append(options.Aux, snapshot.Aux{Name: "repl-offset", Value: "7"})
				return nil
			},
			Write: func(produce func(io.Writer) error) error { return produce(&file) },
			Done:  func(err error) { result <- err },
		})
	})
	if err := <-result; err != nil {
		t.Fatal(err)
	}

	files := disktest.New()
	replica, onReplica := startOnDisk(t, files)
	onReplica("SET", "old", "1")
	const before, after = `["1", nil]`, `[nil, "1"]`
	for _, missing := range []int{1, 0} {
		source, socket := io.Pipe()
		var offset string
		replica.loop.Do(func() {
			replica.persistence.LoadFromMaster(source, -1, func(aux map[string]string, err error) {
				offset = aux["repl-offset"]
				result <- err
			})
		})
		_, _ = socket.Write(file.Bytes()[:file.Len()-missing])
		if got := onReplica("MGET", "old", "new"); got != before {
			t.Errorf("during the transfer the replica has %s", got)
		}
		socket.Close()
		err, got := <-result, onReplica("MGET", "old", "new")
		if missing > 0 && (err == nil || got != before) || missing == 0 && (err != nil || got != after || offset != "7") {
			t.Errorf("with %d bytes missing: error %v, data %s, offset %q", missing, err, got, offset)
		}
	}
	if err := replica.Close(); err != nil {
		t.Fatal(err)
	}
	if _, onRestarted := startOnDisk(t, files); onRestarted("MGET", "old", "new") != after {
		t.Error("the append-only file did not follow the full copy")
	}
}
