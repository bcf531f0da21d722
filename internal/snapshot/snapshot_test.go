package snapshot

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"goredis/dict"
	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/commands/admin"
	"goredis/internal/commands/bitmaps"
	"goredis/internal/commands/connection"
	"goredis/internal/commands/geo"
	"goredis/internal/commands/hashes"
	"goredis/internal/commands/hyperloglog"
	"goredis/internal/commands/keys"
	"goredis/internal/commands/lists"
	"goredis/internal/commands/sets"
	"goredis/internal/commands/sorting"
	"goredis/internal/commands/streams"
	stringcommands "goredis/internal/commands/strings"
	"goredis/internal/commands/zsets"
	"goredis/internal/digest"
	"goredis/internal/disk"
	"goredis/internal/disk/disktest"
	"goredis/internal/effects"
	"goredis/internal/keyspace"
	"goredis/internal/rdb"
	"goredis/internal/testkit/workload"
	"goredis/object"
	"goredis/zmalloc/zmalloctest"
)

var seeds = flag.Uint64("seeds", 2, "how many random histories to snapshot")

// A world is a store and the commands that change it.
type world struct {
	*testing.T
	store    *keyspace.Store
	commands command.Table
	client   client.Client
	selected int // by the file being read
}

func newWorld(t *testing.T, seed uint64) *world {
	w := &world{T: t, store: keyspace.NewStore(object.NewEnv(dict.NewSeededEnv(zmalloctest.Heap(t), seed)), new(effects.Log))}
	t.Cleanup(w.store.Free)
	w.store.Open(3)
	w.store.Now, w.store.MaxStringSize = 2e12, 1<<30
	w.client = client.Client{DB: w.store.DBs[0], Flags: client.CannotBlock}
	w.commands.Add(admin.Family(nil), connection.Family(nil), bitmaps.Family(), geo.Family(), hashes.Family(), hyperloglog.Family(),
		keys.Family(), lists.Family(), sets.Family(), sorting.Family(func(*command.Call) bool { return true }), streams.Family(), stringcommands.Family(), zsets.Family())
	return w
}

func (w *world) run(words ...string) {
	call := command.Call{Reply: &w.client.Reply, DB: w.client.DB, Client: &w.client}
	for _, word := range words {
		call.Args = append(call.Args, []byte(word))
	}
	call.Command = w.commands.Lookup(call.Args)
	_ = call.Command.Run(&call) // refusals are part of the mix
	w.client.Reply.Drop()
}

// describe returns all that a file must preserve, key by key.
func (w *world) describe() map[string]string {
	described := map[string]string{}
	for _, db := range w.store.DBs {
		for e := range w.store.All(db.Table) {
			var details []string
			switch o := e.Value(); o.Type() {
			case object.HashType:
				for f := range (object.Hash{Object: o}).All() {
					if f.Deadline != object.NoFieldDeadline {
						details = append(details, fmt.Sprintf("%s@%d", f.Name, f.Deadline))
					}
				}
			case object.StreamType:
				var encoder rdb.Encoder
				encoder.Value(o, rdb.TypeOf(o))
				details = []string{string(encoder.Buf)}
			}
			slices.Sort(details)
			described[fmt.Sprintf("%d/%s", db.Index, e.Key())] = fmt.Sprint(digest.OfValue(e), e.Deadline(), details)
		}
	}
	return described
}

func (w *world) Aux(string, string)    {}
func (w *world) Function([]byte) error { return nil }
func (w *world) ResizeDB(int)          {}

func (w *world) SelectDB(index uint64) error {
	w.selected = int(index)
	return nil
}

func (w *world) Key(d *rdb.Decoder, key *rdb.KeyInfo) error {
	db, at := w.store.DBs[w.selected], keyspace.NoDeadline
	if db.Has(key.Name) {
		return errors.New("repeated key")
	}
	if key.HasDeadline {
		at = key.Deadline
	}
	if value, found := d.Value(w.store.Env, key.Type, len(key.Name)); found {
		db.Update(key.Name, keyspace.Entry{}, value, at)
	}
	return nil
}

func (w *world) expectFile(file []byte, want map[string]string) {
	w.Helper()
	loaded := newWorld(w.T, 0)
	if err := rdb.NewDecoder(bytes.NewReader(file), -1).ReadFile(loaded); err != nil {
		w.Fatal(err)
	}
	if err := loaded.store.Validate(); err != nil {
		w.Fatal(err)
	}
	got := loaded.describe()
	for _, key := range slices.Concat(slices.Collect(maps.Keys(want)), slices.Collect(maps.Keys(got))) {
		if got[key] != want[key] {
			w.Fatalf("key %s is %.70q in the file, and was %.70q", key, got[key], want[key])
		}
	}
}

// take steps a snapshot to its end, calling between after each step. However
// far the writer is behind, the steps and calls interleave the same way.
func (w *world) take(options Options, between func(s *Snapshot)) ([]byte, error) {
	s := Start(w.store, options)
	var file bytes.Buffer
	result, resumed := make(chan error), make(chan struct{}, 1000)
	go func() {
		defer s.Release()
		result <- s.CopyTo(&file, func() { resumed <- struct{}{} })
	}()
	for !s.Ended() {
		between(s)
		for !s.Step() && !s.Ended() {
			<-resumed
		}
	}
	err := <-result
	return file.Bytes(), err
}

func TestFileIsTheDataAtTheStart(t *testing.T) {
	for seed := range *seeds {
		w, writes, random := newWorld(t, seed), workload.New(seed, workload.Redis88), rand.New(rand.NewPCG(seed, 1))
		w.store.Env.Limits.ListMaxListpackSize = []int{-2, 16}[seed%2]
		w.store.Env.Limits.ListCompressDepth = int(seed % 3)
		w.store.Env.Limits.StreamNodeMaxEntries = 4
		for round := range 5 {
			for range 600 {
				w.run(writes.Grow()...)
			}
			w.run("SETRANGE", "s0", fmt.Sprint(maxWholeString), "x")
			w.run("MSET", "brief", "1")
			w.run("PEXPIRE", "brief", "20")
			want := w.describe()
			file, err := w.take(Options{Compress: round%2 == 0, Checksum: true}, func(*Snapshot) {
				for range random.IntN(1 << round) {
					w.run(writes.Next()...)
				}
				w.store.Now++
				w.store.ExpireSome(5)
				w.store.Rehash(random.IntN(20))
				w.store.Reclaim(100)
			})
			if err != nil {
				t.Fatal(err)
			}
			w.expectFile(file, want)
		}
	}
}

// The mixed workload seldom hits the one value that is half written, so here there is no other.
func TestBigValueChangedOnBothSidesOfItsWalk(t *testing.T) {
	for _, writes := range [][]string{
		{"ZADD big # m#", "ZREM big m#", "ZINCRBY big -# m#", "ZPOPMAX big"},
		{"SADD big m#", "SREM big m#", "SPOP big"},
		{"HSET big f# #", "HDEL big f#", "HPEXPIRE big 1# FIELDS 1 f#"},
		{"RPUSH big # # # #", "LSET big # x", "LREM big 1 #", "LPOP big 9", "LINSERT big AFTER # y"},
		{"SETRANGE big #00 x#", "APPEND big #"},
	} {
		w, random := newWorld(t, 1), rand.New(rand.NewPCG(1, 1))
		write := func(template string) {
			for strings.Contains(template, "#") {
				template = strings.Replace(template, "#", fmt.Sprint(random.IntN(8000)), 1)
			}
			w.run(strings.Fields(template)...)
		}
		for range 8000 {
			write(writes[0])
		}
		want, steps := w.describe(), 0
		file, err := w.take(Options{}, func(*Snapshot) {
			steps++
			for range 30 {
				write(writes[random.IntN(len(writes))])
			}
		})
		if err != nil || steps < 10 {
			t.Fatalf("%s: %d steps: %v", writes[0], steps, err)
		}
		w.expectFile(file, want)
	}
}

func TestShrinkingTablesRepeatNothing(t *testing.T) {
	for _, add := range []string{"SET %d v", "SADD big m%d", "HSET big m%d v"} {
		w, size := newWorld(t, 1), 20000
		for i := range size {
			w.run(strings.Fields(fmt.Sprintf(add, i))...)
		}
		want, steps := w.describe(), 0
		file, err := w.take(Options{}, func(*Snapshot) {
			if steps++; steps != 12 {
				return
			}
			for i := 200; i < size; i++ {
				w.run("DEL", fmt.Sprint(i))
				w.run("SREM", "big", fmt.Sprint("m", i))
				w.run("HDEL", "big", fmt.Sprint("m", i))
			}
		})
		if err != nil || steps < 12 {
			t.Fatalf("%d steps: %v", steps, err)
		}
		w.expectFile(file, want)
	}
}

func TestAbortedSnapshotsLeaveNoTrace(t *testing.T) {
	w, writes, aborted := newWorld(t, 1), workload.New(1, workload.Redis88), errors.New("aborted")
	for range 1500 {
		w.run(writes.Grow()...)
	}
	for round := range 20 {
		steps := 0
		_, err := w.take(Options{}, func(s *Snapshot) {
			if w.run(writes.Grow()...); steps == round {
				s.Abort(aborted)
			}
			steps++
		})
		if !errors.Is(err, aborted) {
			t.Fatalf("round %d ended with %v", round, err)
		}
	}
	want := w.describe()
	file, err := w.take(Options{}, func(*Snapshot) { w.run(writes.Next()...) })
	if err != nil {
		t.Fatal(err)
	}
	w.expectFile(file, want)
}

func TestStalledWriterSpills(t *testing.T) {
	w, files := newWorld(t, 1), disktest.New()
	const count, size = 1000, 2 * maxInMemory / 1000
	for i := range count {
		w.run("SET", fmt.Sprint(i), strings.Repeat(fmt.Sprint(i%10), size))
	}
	want := w.describe()
	s := Start(w.store, Options{Spill: func() (disk.File, error) { return disk.Create(files, "/spill") }})
	for s.Step() {
	}
	if done, _ := s.Progress(); done > count/10 {
		t.Errorf("the walk ran %d keys ahead of the writer", done)
	}
	for i := range count {
		w.run("DEL", fmt.Sprint(i))
	}
	if held := s.out.inMemory.Load(); held > maxInMemory+2*chunkSize {
		t.Errorf("%d bytes wait in memory", held)
	}
	reader, writer := io.Pipe()
	go func() {
		defer s.Release()
		writer.CloseWithError(s.CopyTo(writer, func() {}))
	}()
	read := make(chan []byte)
	go func() {
		file, _ := io.ReadAll(reader) // a short file fails below
		read <- file
	}()
	for !s.Ended() {
		s.Step()
	}
	w.expectFile(<-read, want)
}

func TestVersionIsTheOldestThatFits(t *testing.T) {
	w := newWorld(t, 1)
	for _, step := range []struct{ command, header string }{
		{"HSET h f v", "REDIS0011"},
		{"HEXPIRE h 100 FIELDS 1 f", "REDIS0012"},
		{"XADD x IDMP p i * f v", "REDIS0013"},
		{"XADD y 1 f v; XGROUP CREATE y g 0; XREADGROUP GROUP g c STREAMS y >; XNACK y g FAIL IDS 1 1", "REDIS0014"},
		{"DEL x y; HPERSIST h FIELDS 1 f", "REDIS0011"},
	} {
		for line := range strings.SplitSeq(step.command, ";") {
			w.run(strings.Fields(line)...)
		}
		file, _ := disk.Create(disktest.New(), "/dump")
		if err := Write(w.store, file, Options{Checksum: true}); err != nil {
			t.Fatal(err)
		}
		written, _ := io.ReadAll(io.NewSectionReader(file, 0, 1<<20))
		if !bytes.HasPrefix(written, []byte(step.header)) {
			t.Errorf("after %s the header is %.9s", step.command, written)
		}
		w.expectFile(written, w.describe())
	}
}
