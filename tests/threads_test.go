package tests

import (
	"strconv"
	"testing"

	"goredis/internal/testkit"
)

func TestRequestsThatPileUpBehindThreadsKeepTheirClientsAndOrder(t *testing.T) {
	server := testkit.Start(t, "io-threads", "3", "enable-debug-command", "yes")
	depths := []int{1, 1, 1, 15, 16, 2, 300}
	var clients []*testkit.Client
	for i := range 20 * len(depths) {
		c := server.Client()
		c.Do("SELECT", strconv.Itoa(i%3))
		c.Do("SET", "n"+strconv.Itoa(i/3), strconv.Itoa(1000*i))
		clients = append(clients, c)
	}
	server.Client().Send("DEBUG", "SLEEP", "0.1")
	for i, c := range clients {
		sendAndEndInput(t, c, repeated(depths[i%len(depths)], "INCR", "n"+strconv.Itoa(i/3)))
	}
	for i, c := range clients {
		for n := range depths[i%len(depths)] {
			if got, want := c.Receive().Int(), 1000*i+n+1; got != want {
				t.Fatalf("client %d got %d, want %d", i, got, want)
			}
		}
	}
}
