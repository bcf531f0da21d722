package network

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"goredis/internal/client"
	"goredis/internal/config"
)

const (
	// A lower maxmemory-clients would shut out the client that came to mend it.
	minClientBudget = 128 << 10

	peakPeriod = 4 * time.Second
)

// budget is the memory that all clients together may hold.
type budget struct {
	// MaxMemory returns what a percentage in maxmemory-clients is of.
	MaxMemory func() int
	// LastResort is the budget while maxmemory-clients sets none.
	LastResort int

	amount    int
	isPercent bool
	// charged adds up each connection's charge. As output drains unseen, it can be too high.
	charged int
	// peaks are the greatest buffers of this period and the one before.
	peaks [2]struct{ input, output int }
}

func (n *Network) declareBudget(r *config.Registry) {
	n.LastResort = math.MaxInt
	r.Text("maxmemory-clients", n.budgetText, n.setBudget).OnChange(func() error {
		n.evictClients()
		return nil
	})
	n.loop.Every(peakPeriod, func() {
		n.peaks[1] = n.peaks[0]
		clear(n.peaks[:1])
	})
}

func (b *budget) budgetText() string {
	if b.isPercent {
		return strconv.Itoa(b.amount) + "%"
	}
	return strconv.Itoa(b.amount)
}

func (b *budget) setBudget(text string) error {
	parse := config.ParseBytes
	digits, isPercent := strings.CutSuffix(text, "%")
	if isPercent {
		parse = config.ParseInt
	}
	amount, err := parse(digits)
	switch {
	case err != nil || amount < 0:
		return errors.New("argument must be a memory or percent value")
	case isPercent && amount > 100:
		return errors.New("percentage argument must be less or equal to 100")
	}
	b.amount, b.isPercent = amount, isPercent && amount > 0
	return nil
}

func (b *budget) clientLimit() int {
	limit := b.amount
	if b.isPercent {
		limit *= b.MaxMemory() / 100
	}
	return max(cmp.Or(limit, b.LastResort), minClientBudget)
}

// MemoryOf returns the bytes that a client takes, with all that waits on its behalf.
func (n *Network) MemoryOf(c *client.Client) int {
	return int(reflect.TypeFor[connection]().Size()) + n.dispatcher.Holdings(c)
}

// RecentPeaks returns the greatest input and output that any client has had waiting in the last few seconds.
func (n *Network) RecentPeaks() (input, output int) {
	input, output = max(n.peaks[0].input, n.peaks[1].input), max(n.peaks[0].output, n.peaks[1].output)
	for c := range n.clients.Each() { // a stalled client has had no traffic to be noted by
		if c.Link != nil {
			in, out := c.Link.Buffered()
			input, output = max(input, in), max(output, out)
		}
	}
	return input, output
}

// recharge brings a connection's share of the budget up to date.
func (c *connection) recharge() {
	n := c.network
	n.charged -= c.charge
	if c.charge = 0; !c.drop && !c.client.Is(client.Closed|client.Replica|client.NoEvict) {
		c.charge = n.MemoryOf(&c.client)
	}
	n.charged += c.charge
}

// evictClients closes the biggest clients until the rest fit the budget.
func (n *Network) evictClients() {
	for c := range n.connections {
		c.recharge()
	}
	if n.charged <= n.clientLimit() {
		return
	}
	all := slices.Collect(maps.Keys(n.connections))
	slices.SortFunc(all, func(a, b *connection) int { return cmp.Compare(b.charge, a.charge) })
	for _, c := range all {
		if n.charged <= n.clientLimit() {
			return
		}
		n.Stats.Evictions++
		n.log.Warningf("Evicting client %s, which holds %d bytes: clients passed maxmemory-clients", c.client.Addr, c.charge)
		c.client.Kill()
		c.recharge()
	}
}
