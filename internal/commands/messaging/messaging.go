// Package messaging has the publish and subscribe commands.
package messaging

import (
	"strings"

	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/dispatch"
	"goredis/internal/effects"
	"goredis/internal/glob"
	"goredis/internal/pubsub"
	"goredis/internal/resp"
)

const (
	anyTime     = command.PubSub | command.Loading | command.Stale
	subscribing = anyTime | command.NoScript | command.WhileSubscribed
)

type family struct {
	hub   *pubsub.Hub
	admit func(bytes int) error
}

// Family returns the commands. admit says whether the topics may take so much memory.
func Family(hub *pubsub.Hub, admit func(bytes int) error) command.Family {
	f := family{hub, admit}
	return command.Family{Group: "pubsub", Specs: []*command.Spec{
		f.subscribe("subscribe", pubsub.Channel, "channel [channel ...]", "Listens to channels."),
		f.subscribe("psubscribe", pubsub.Pattern, "pattern [pattern ...]", "Listens to the channels that match patterns."),
		f.subscribe("ssubscribe", pubsub.ShardChannel, "shardchannel [shardchannel ...]", "Listens to shard channels."),
		f.unsubscribe("unsubscribe", pubsub.Channel, "[channel [channel ...]]", "Stops listening to channels, or to all."),
		f.unsubscribe("punsubscribe", pubsub.Pattern, "[pattern [pattern ...]]", "Stops listening to patterns, or to all."),
		f.unsubscribe("sunsubscribe", pubsub.ShardChannel, "[shardchannel [shardchannel ...]]", "Stops listening to shard channels, or to all."),
		f.publish("publish", pubsub.Channel, "channel message", "Sends a message to a channel's listeners."),
		f.publish("spublish", pubsub.ShardChannel, "shardchannel message", "Sends a message to a shard channel's listeners."),
		{Name: "pubsub", Summary: "Tells who is listening.", Subcommands: []*command.Spec{
			&command.Help,
			f.names("channels", pubsub.Channel, "Returns the channels that have listeners."),
			f.names("shardchannels", pubsub.ShardChannel, "Returns the shard channels that have listeners."),
			f.counts("numsub", pubsub.Channel, "[channel [channel ...]]", "Returns the number of listeners to each channel."),
			f.counts("shardnumsub", pubsub.ShardChannel, "[shardchannel [shardchannel ...]]", "Returns the number of listeners to each shard channel."),
			{
				Name: "numpat", Summary: "Returns the number of patterns that have listeners.", Flags: anyTime,
				Run: func(c *command.Call) error { return c.Reply.Int(hub.Topics(pubsub.Pattern)) },
			},
		}},
	}}
}

// Gate keeps a subscribed RESP2 client to commands whose replies it can tell from messages.
func Gate(r *dispatch.Request) error {
	if r.Client.Is(client.Subscribed) && !r.Client.Reply.RESP3 && !r.Command.Is(command.WhileSubscribed) {
		return resp.Errorf("ERR Can't execute '%s': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context",
			r.Command.FullName)
	}
	return nil
}

// slotKeys declares that shard channels are routed as keys are.
func slotKeys(kind pubsub.Kind, last int) command.Keys {
	if kind != pubsub.ShardChannel {
		return nil
	}
	return command.KeyRange(1, last, 1, command.NotKey)
}

func (f family) subscribe(name string, kind pubsub.Kind, syntax, summary string) *command.Spec {
	return &command.Spec{
		Name: name, Syntax: syntax, Summary: summary, Flags: subscribing | command.DenyOOM, Keys: slotKeys(kind, -1),
		Run: func(c *command.Call) error {
			if !c.CanBlock() && (kind == pubsub.ShardChannel || !c.Client.Is(client.InTransaction)) {
				return resp.Errorf("ERR %s isn't allowed for a DENY BLOCKING client", strings.ToUpper(name))
			}
			if kind == pubsub.Pattern {
				if err := command.CheckPatterns(c.Args[1:]...); err != nil {
					return err
				}
			}
			if err := f.admit(f.hub.BytesWith(kind, c.Args[1:])); err != nil {
				return err
			}
			for _, topic := range c.Args[1:] {
				f.hub.Subscribe(c.Client, kind, topic)
				f.confirm(c, kind, topic)
			}
			return nil
		},
	}
}

func (f family) unsubscribe(name string, kind pubsub.Kind, syntax, summary string) *command.Spec {
	return &command.Spec{
		Name: name, Syntax: syntax, Summary: summary, Flags: subscribing, Keys: slotKeys(kind, -1),
		Run: func(c *command.Call) error {
			topics := c.Args[1:]
			if len(topics) == 0 {
				topics = f.hub.Subscriptions(c.Client, kind)
			}
			if len(topics) == 0 {
				f.confirm(c, kind, nil)
			}
			for _, topic := range topics {
				f.hub.Unsubscribe(c.Client, kind, topic)
				f.confirm(c, kind, topic)
			}
			return nil
		},
	}
}

// confirm writes past CLIENT REPLY OFF, as it is a push and not a reply.
func (f family) confirm(c *command.Call, kind pubsub.Kind, topic []byte) {
	w := &c.Client.Reply
	w.Push(3)
	w.BulkString(c.Command.FullName)
	if topic == nil {
		w.Null()
	} else {
		w.Bulk(topic)
	}
	if kind == pubsub.ShardChannel {
		w.Int(f.hub.Count(c.Client, kind))
	} else {
		w.Int(f.hub.Count(c.Client, pubsub.Channel) + f.hub.Count(c.Client, pubsub.Pattern))
	}
}

func (f family) publish(name string, kind pubsub.Kind, syntax, summary string) *command.Spec {
	return &command.Spec{
		Name: name, Syntax: syntax, Summary: summary, Flags: anyTime | command.Fast | command.MayReplicate, Keys: slotKeys(kind, 0),
		Run: func(c *command.Call) error {
			c.Propagate(effects.Replicas)
			return c.Reply.Int(f.hub.Publish(kind, c.Args[1], c.Args[2]))
		},
	}
}

func (f family) names(name string, kind pubsub.Kind, summary string) *command.Spec {
	return &command.Spec{
		Name: name, Syntax: "[pattern]", Summary: summary, Flags: anyTime,
		Run: func(c *command.Call) error {
			if len(c.Args) > 3 {
				return c.SubcommandSyntaxError()
			}
			if err := command.CheckPatterns(c.Args[2:]...); err != nil {
				return err
			}
			var names []string
			for topic := range f.hub.Names(kind) {
				if len(c.Args) == 2 || glob.Match(c.Args[2], []byte(topic)) {
					names = append(names, topic)
				}
			}
			return c.Reply.Strings(names...)
		},
	}
}

func (f family) counts(name string, kind pubsub.Kind, syntax, summary string) *command.Spec {
	return &command.Spec{
		Name: name, Syntax: syntax, Summary: summary, Flags: anyTime,
		Run: func(c *command.Call) error {
			c.Reply.Array(2 * len(c.Args[2:]))
			for _, topic := range c.Args[2:] {
				c.Reply.Bulk(topic)
				c.Reply.Int(f.hub.Subscribers(kind, topic))
			}
			return nil
		},
	}
}
