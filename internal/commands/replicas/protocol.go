package replicas

import (
	"strings"

	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/number"
	"goredis/internal/replication"
	"goredis/internal/resp"
)

const maxHostLength = 255

// protocol returns the commands that a replica sends its master.
func (f family) protocol() []*command.Spec {
	const syncFlags = administrative | command.NoAsyncLoading | command.NoMulti
	return []*command.Spec{
		{
			Name: "sync", Summary: "Turns the connection into a replica's, which gets a snapshot and then every write.",
			Flags: syncFlags, Run: func(c *command.Call) error { return f.Sync(c.Client) },
		},
		{
			Name: "psync", Syntax: "replicationid offset [FAILOVER]",
			Summary: "Turns the connection into a replica's, with no snapshot if the backlog has what it lacks.",
			Flags:   syncFlags, Run: f.psync,
		},
		{
			Name: "replconf", Syntax: "[option value [option value ...]]", Summary: "Carries what a replica and its master tell each other.",
			Flags: administrative | command.Loading | command.Stale | command.AllowBusy | command.WhileReplica, Run: f.replconf,
		},
	}
}

func (f family) psync(c *command.Call) error {
	id := string(c.Args[1])
	next, err := c.Int(2)
	if err == nil && len(c.Args) > 3 && c.Is(3, "failover") {
		err = f.TakeOver(id)
	}
	if err != nil {
		return err
	}
	return f.PartialSync(c.Client, id, max(next, 0)-1)
}

func (f family) replconf(c *command.Call) error {
	if len(c.Args)%2 == 0 {
		return command.ErrSyntax
	}
	for i := 1; i < len(c.Args); i += 2 {
		switch { // these two get no reply
		case c.Is(i, "ack"):
			f.acknowledge(c, i+1)
			return nil
		case c.Is(i, "getack"):
			f.SendAck()
			return nil
		case c.Client.Is(client.Replica): // its options are settled
		default:
			if err := setOption(c, i, f.PeerOf(c.Client)); err != nil {
				return err
			}
		}
	}
	return c.Reply.OK()
}

// acknowledge reads "offset [FACK offset]" from index i on.
func (f family) acknowledge(c *command.Call, i int) {
	applied, valid := number.ParseInt(c.Args[i])
	synced := int64(-1)
	if valid && i+2 < len(c.Args) && c.Is(i+1, "fack") {
		synced, valid = number.ParseInt(c.Args[i+2])
	}
	if valid {
		f.Acknowledge(c.Client, applied, synced)
	}
}

func setOption(c *command.Call, i int, peer *replication.Peer) error {
	switch value := string(c.Args[i+1]); strings.ToLower(string(c.Args[i])) {
	case "listening-port":
		port, err := c.Int(i + 1)
		peer.Announced.Port = int(port)
		return err
	case "ip-address":
		if len(value) > maxHostLength {
			return resp.Errorf("ERR REPLCONF ip-address provided by replica instance is too long: %d bytes", len(value))
		} else if !replication.IsHost(value) {
			return resp.Error("ERR REPLCONF ip-address is not a host's name or address")
		}
		peer.Announced.Host = value
	case "capa":
		peer.TakesMark = peer.TakesMark || c.Is(i+1, "eof")
		peer.TakesNewID = peer.TakesNewID || c.Is(i+1, "psync2")
	case "rdb-only":
		on, err := c.IntBetween(i+1, 0, 1, nil)
		peer.SnapshotOnly = err == nil && on == 1
		return err
	case "rdb-no-compress", "rdb-no-checksum": // hints, which a snapshot for several replicas cannot follow
		_, err := c.IntBetween(i+1, 0, 1, nil)
		return err
	case "rdb-filter-only":
		parts := strings.Fields(value)
		for _, part := range parts {
			if !strings.EqualFold(part, "functions") {
				return resp.Errorf("ERR Unsupported rdb-filter-only option: %.128s", part)
			}
		}
		peer.NoKeys, peer.NoFunctions = true, len(parts) == 0
	default:
		return resp.Errorf("ERR Unrecognized REPLCONF option: %.128s", c.Args[i])
	}
	return nil
}
