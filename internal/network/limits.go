package network

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"goredis/internal/client"
	"goredis/internal/config"
)

// Class is a kind of client, as client-output-buffer-limit tells them apart.
type Class int

// The classes.
const (
	NormalClass Class = iota
	ReplicaClass
	PubSubClass
	classCount
)

// ClassOf returns a client's class.
func ClassOf(c *client.Client) Class {
	switch {
	case c.Is(client.Replica):
		return ReplicaClass
	case c.Is(client.Subscribed):
		return PubSubClass
	}
	return NormalClass
}

// OutputLimit ends a client whose unsent output reaches Hard, or stays at Soft
// for more than SoftSeconds. 0 is no limit.
type OutputLimit struct{ Hard, Soft, SoftSeconds int }

// Exceeded judges a client's unsent output at time now, in Unix milliseconds.
// overSince is the client's record of when it reached the soft limit.
func (l OutputLimit) Exceeded(unsent int, now int64, overSince *int64) bool {
	switch {
	case l.Soft == 0 || unsent < l.Soft:
		*overSince = 0
	case *overSince == 0:
		*overSince = now
	case (now-*overSince)/1000 >= int64(l.SoftSeconds) && now > *overSince:
		return true
	}
	return l.Hard != 0 && unsent >= l.Hard
}

// maxUnsent stands in for a hard limit of 0, so that a client that asks for an
// absurd reply, or never reads, ends its connection and not the server.
const maxUnsent = 2 << 30

// maxUnsentToStranger is the limit for a client that has not authenticated.
const maxUnsentToStranger = 1 << 20

func defaultOutputLimits() [classCount]OutputLimit {
	return [...]OutputLimit{ReplicaClass: {256 << 20, 64 << 20, 60}, PubSubClass: {32 << 20, 8 << 20, 60}}
}

func (n *Network) declareOutputLimits(r *config.Registry) {
	lines := func() (lines [][]string) {
		for class, l := range n.Options.OutputLimits {
			lines = append(lines, strings.Fields(fmt.Sprint([]string{"normal ", "slave ", "pubsub "}[class], l.Hard, l.Soft, l.SoftSeconds)))
		}
		return lines
	}
	r.Custom("client-output-buffer-limit", func() string { return strings.Join(slices.Concat(lines()...), " ") }, n.setOutputLimits).
		RewriteAs(lines)
	n.loop.Every(time.Second, func() {
		for c := range n.overSoftLimit {
			c.enforceOutputLimit()
		}
	})
}

func (n *Network) setOutputLimits(words []string) error {
	var (
		errCount  = errors.New("Wrong number of arguments in buffer limit configuration.")
		errClass  = errors.New("Invalid client class specified in buffer limit configuration.")
		errNumber = errors.New("Error in hard, soft or soft_seconds setting in buffer limit configuration.")
	)
	if len(words)%4 != 0 {
		return errCount
	}
	limits := n.Options.OutputLimits
	for line := range slices.Chunk(words, 4) {
		class, known := map[string]Class{"normal": NormalClass, "slave": ReplicaClass, "replica": ReplicaClass, "pubsub": PubSubClass}[strings.ToLower(line[0])]
		if !known {
			return errClass
		}
		hard, hardErr := config.ParseBytes(line[1])
		soft, softErr := config.ParseBytes(line[2])
		seconds, secondsErr := config.ParseInt(line[3])
		if errors.Join(hardErr, softErr, secondsErr) != nil || min(hard, soft, seconds) < 0 {
			return errNumber
		}
		limits[class] = OutputLimit{hard, soft, seconds}
	}
	n.Options.OutputLimits = limits
	return nil
}

// outputLimit returns the limit in force for a client.
func (n *Network) outputLimit(c *client.Client) OutputLimit {
	if c.Is(client.Replica) {
		return OutputLimit{} // replication judges what it is owed, and hands over little at a time
	}
	limit := n.Options.OutputLimits[ClassOf(c)]
	if limit.Hard == 0 {
		limit.Hard = min(maxUnsent, n.LastResort)
	}
	return limit
}

func (c *connection) enforceOutputLimit() {
	n, cl := c.network, &c.client
	limit, wasOver := n.outputLimit(cl), c.overSoftSince != 0
	cl.Reply.Limit = limit.Hard
	if cl.Is(client.Unauthorized) {
		limit.Hard = min(limit.Hard, maxUnsentToStranger) // not the reply's, since AUTH and a big read may come together
	}
	unsent := cl.Reply.Len() + c.conn.Unsent()
	if !c.drop && (limit.Exceeded(unsent, n.loop.Clock.UnixMilli(), &c.overSoftSince) || cl.Reply.Overflowed()) {
		n.Stats.OutputLimitCloses++
		n.log.Warningf("Closing client %s: its unsent output passed client-output-buffer-limit", cl.Addr)
		cl.Kill()
	}
	if c.overSoftSince != 0 && !c.drop {
		n.overSoftLimit[c] = struct{}{}
	} else if wasOver {
		delete(n.overSoftLimit, c)
	}
}
