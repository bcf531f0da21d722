package tests

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"golang.org/x/sync/errgroup"

	"goredis/internal/testkit"
	"goredis/internal/wire"
)

// shared is what the clients contend for: two counters that only change together, and a queue.
type shared struct {
	counters int
	queue    string // elements, each followed by a space
}

// An action is one atomic operation: its commands, and the last reply that it must get in a given state.
type action struct {
	key      string
	commands []string
	apply    func(s shared) (next shared, reply string)
}

func randomAction(r *rand.Rand, unique int) action {
	const bump = "redis.call('INCR',KEYS[1]);return(redis.call('INCR',KEYS[2]))"
	increment := func(format string) func(shared) (shared, string) {
		return func(s shared) (shared, string) { s.counters++; return s, fmt.Sprintf(format, s.counters) }
	}
	pop := func(format string) func(shared) (shared, string) {
		return func(s shared) (shared, string) {
			head, rest, found := strings.Cut(s.queue, " ")
			if s.queue = rest; !found {
				return s, "nil"
			}
			return s, fmt.Sprintf(format, head)
		}
	}
	push := action{"queue", []string{fmt.Sprint("RPUSH queue ", unique)}, func(s shared) (shared, string) {
		s.queue += strconv.Itoa(unique) + " "
		return s, strconv.Itoa(strings.Count(s.queue, " "))
	}}
	actions := []action{
		{"counters", []string{"MGET a b"}, func(s shared) (shared, string) { return s, fmt.Sprintf(`["%d", "%[1]d"]`, s.counters) }},
		{"counters", []string{fmt.Sprintf("MSET a %d b %[1]d", unique)}, func(s shared) (shared, string) { s.counters = unique; return s, "+OK" }},
		{"counters", []string{"MULTI", "INCR a", "INCR b", "EXEC"}, increment("[%d, %[1]d]")},
		{"counters", []string{"EVAL " + bump + " 2 a b"}, increment("%d")},
		// Pops outnumber pushes: the orders that the checker has to try multiply with the queue's length.
		{"queue", []string{"LPOP queue"}, pop("%q")},
		{"queue", []string{"LMPOP 1 queue LEFT"}, pop(`["queue", [%q]]`)},
		{"queue", []string{"BLPOP queue 0.002"}, pop(`["queue", %q]`)},
		push, push,
	}
	return actions[r.IntN(len(actions))]
}

// act performs random actions on one connection, and returns their history.
func act(conn *wire.Conn, id int, start time.Time) ([]porcupine.Operation, error) {
	const actionsPerClient = 400
	r := rand.New(rand.NewPCG(uint64(id), 0))
	var history []porcupine.Operation
	for i := range actionsPerClient {
		a, called := randomAction(r, (id*actionsPerClient+i)*1000), time.Since(start)
		var reply wire.Value
		for _, command := range a.commands { // one at a time, so that other clients come in between
			var err error
			if reply, err = conn.Call(strings.Fields(command)...); err != nil {
				return nil, err
			}
		}
		history = append(history, porcupine.Operation{
			ClientId: id, Input: a, Call: int64(called), Output: reply.String(), Return: int64(time.Since(start)),
		})
	}
	return history, nil
}

func TestConcurrentClientsAreLinearizable(t *testing.T) {
	model := porcupine.Model{
		Partition: func(history []porcupine.Operation) [][]porcupine.Operation {
			byKey := map[string][]porcupine.Operation{}
			for _, op := range history {
				key := op.Input.(action).key
				byKey[key] = append(byKey[key], op)
			}
			return slices.Collect(maps.Values(byKey))
		},
		Init: func() any { return shared{} },
		Step: func(state, input, output any) (bool, any) {
			next, reply := input.(action).apply(state.(shared))
			return reply == output, next
		},
	}
	for _, settings := range [][]string{
		{"io-threads", "1"}, {"io-threads", "3"},
		{"io-threads", "1", "appendonly", "yes"}, {"io-threads", "3", "appendonly", "yes"}, // replies wait for the file
	} {
		t.Run(strings.Join(settings, " "), func(t *testing.T) {
			server := testkit.Start(t, settings...)
			server.Client().Do("MSET", "a", 0, "b", 0)
			histories, start := make([][]porcupine.Operation, 6), time.Now()
			var clients errgroup.Group
			for id := range histories {
				conn := server.Client().Conn
				clients.Go(func() (err error) { histories[id], err = act(conn, id, start); return err })
			}
			testkit.Must(t, clients.Wait())
			history := slices.Concat(histories...)
			if verdict := porcupine.CheckOperationsTimeout(model, history, time.Minute); verdict != porcupine.Ok {
				t.Fatalf("the history of %d operations is %s", len(history), verdict)
			}

			// The model has to notice a push that was acknowledged and then lost.
			push := history[slices.IndexFunc(history, func(op porcupine.Operation) bool {
				return strings.HasPrefix(op.Input.(action).commands[0], "RPUSH")
			})]
			push.Call, push.Return, push.Output = -2, -1, "1"
			if porcupine.CheckOperations(model, append(history, push)) {
				t.Error("a history with a lost push passes too")
			}
		})
	}
}
