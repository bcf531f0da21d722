package durability

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"goredis/internal/disk/disktest"
	"goredis/internal/testkit"
	"goredis/internal/testkit/workload"
	"goredis/internal/wire"
)

func TestKillsLoseNoAcknowledgedWrite(t *testing.T) {
	t.Parallel()
	random, dir, noise := rand.New(rand.NewPCG(9, 0)), t.TempDir(), workload.New(9, workload.Redis88)
	noise.Members = 400
	var acknowledged [3]int64
	duringRewrite, kills := 0, map[bool]int{false: 10, true: 200}[*full]
	for kill := range kills + 1 {
		s := testkit.StartBinary(t, "dir", dir, "appendfsync", []string{"everysec", "always", "no"}[kill%3], "io-threads", fmt.Sprint(1+kill%2))
		c := s.Client()
		var clients sync.WaitGroup
		for i := range acknowledged {
			key, conn := fmt.Sprint("ledger", i), s.Client().Conn
			acknowledged[i] = checkLedger(t, c, key, acknowledged[i], fmt.Sprint("after kill ", kill))
			clients.Go(func() { appendUntilKilled(conn, key, 1+3*i, &acknowledged[i]) })
		}
		clients.Go(func() {
			for conn, err := c.Conn, error(nil); err == nil; {
				_, err = conn.Do(noise.Grow()...)
			}
		})
		jobs := s.Client()
		for end := time.Now().Add(time.Duration(random.IntN(150)) * time.Millisecond); time.Now().Before(end); {
			_, err := jobs.Conn.Do([]string{"BGREWRITEAOF", "BGREWRITEAOF", "BGSAVE"}[random.IntN(3)])
			testkit.Must(t, err)
			time.Sleep(time.Duration(random.IntN(10000)) * time.Microsecond)
		}
		if jobs.Info("aof_rewrite_in_progress") == "1" {
			duringRewrite++
		}
		s.Kill()
		clients.Wait()
	}
	t.Logf("%d kills, about %d of them during a rewrite; %v writes acknowledged", kills, duringRewrite, acknowledged)
}

func appendUntilKilled(conn *wire.Conn, key string, depth int, acknowledged *int64) {
	for {
		var batch []byte
		for i := range int64(depth) {
			batch = wire.AppendCommand(batch, "RPUSH", key, fmt.Sprint(*acknowledged+i+1))
		}
		if conn.Send(batch) != nil {
			return
		}
		for range depth {
			if _, err := conn.Receive(); err != nil {
				return
			}
			*acknowledged++
		}
	}
}

func TestRestartKeepsEveryType(t *testing.T) {
	files, writes, want := disktest.New(), workload.New(5, workload.Redis88), ""
	writes.Members = 800
	for round, job := range []string{"PING", "BGREWRITEAOF", "BGSAVE", "BGREWRITEAOF", "PING"} {
		n := start(t, files, "--rdb-key-save-delay 20")
		if got := n.Describe(); round > 0 && got != want {
			t.Fatalf("round %d: the data changed across the restart", round)
		}
		n.Write(600, writes.Next)
		n.Do(job)
		n.Write(600, writes.Next)
		want = n.Describe()
		if reload := []string{"DEBUG LOADAOF", "DEBUG RELOAD"}[round%2]; n.run(reload).Describe() != want {
			t.Fatalf("round %d: %s changed the data", round, reload)
		}
		files = n.kill()
	}
}

func TestFunctionsSurvive(t *testing.T) {
	const load = `FUNCTION LOAD "#!lua name=lib\nredis.register_function('seven', function() return 7 end)"`
	for _, after := range []string{"", "BGREWRITEAOF", "CONFIG SET appendonly no; BGSAVE"} {
		start(t, start(t, disktest.New(), "").run(load).run(after).kill(), "").Expect("FCALL seven 0", "7")
	}
}
