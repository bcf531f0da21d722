package streams

import (
	"goredis/internal/command"
	"goredis/internal/effects"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
	"goredis/internal/stream"
	"goredis/object"
	"goredis/zmalloc"
)

const (
	errTwoStrategies   = resp.Error("ERR syntax error, MAXLEN and MINID options at the same time are not compatible")
	errNegativeMaxLen  = resp.Error("ERR The MAXLEN argument must be >= 0.")
	errNegativeLimit   = resp.Error("ERR The LIMIT argument must be >= 0.")
	errLimitAlone      = resp.Error("ERR syntax error, LIMIT cannot be used without specifying a trimming strategy")
	errLimitWhenExact  = resp.Error("ERR syntax error, LIMIT cannot be used without the special ~ option")
	errMissingStrategy = resp.Error("ERR syntax error, XTRIM must be called with a trimming strategy")

	// Without LIMIT, an approximate trim removes at most this many nodes' worth of entries.
	defaultLimitNodes = 100
	maxDefaultLimit   = 1_000_000
	unboundedNodeSize = 100
)

var xtrim = command.Spec{
	Name: "xtrim", Syntax: "key <MAXLEN | MINID> [= | ~] threshold [LIMIT count] [KEEPREF | DELREF | ACKED]",
	Summary: "Removes a stream's oldest entries.",
	Flags:   command.Write, Tips: []string{nondeterministic}, Keys: command.KeyAt(1, command.Delete),
	Run: func(c *command.Call) error {
		var o trimOptions
		for i := 2; i < len(c.Args); {
			used, err := o.parse(c, i)
			if err != nil {
				return err
			}
			if used == 0 {
				return command.ErrSyntax
			}
			i += used
		}
		if o.thresholdAt == 0 && o.Limit == 0 {
			return errMissingStrategy
		}
		if err := o.finish(c); err != nil {
			return err
		}
		s, found, err := c.DB.StreamForWrite(c.Args[1])
		if !found {
			return c.Reply.ZeroOr(err)
		}
		removed := o.apply(s)
		if removed > 0 {
			c.DB.Changed(c.Args[1], keyspace.StreamEvent, "xtrim")
			c.DB.Store.Dirty += int64(removed - 1)
			if o.Approximate {
				o.rewriteUpTo(c, s.Log(), len(c.Args))
			}
		}
		return c.Reply.Int(removed)
	},
}

// policyOption is KEEPREF, DELREF or ACKED, which may be given once.
type policyOption struct {
	policy stream.RefPolicy
	given  bool
}

// parse reports whether arg is the option.
func (o *policyOption) parse(arg []byte) bool {
	switch {
	case o.given:
		return false
	case command.Is(arg, "delref"):
		o.policy = stream.DeleteRefs
	case command.Is(arg, "acked"):
		o.policy = stream.OnlyAcked
	case !command.Is(arg, "keepref"):
		return false
	}
	o.given = true
	return true
}

// trimOptions are the options that XADD and XTRIM share.
type trimOptions struct {
	stream.Trim
	refs        policyOption
	thresholdAt int // the index of the MAXLEN or MINID value, or 0
	hasLimit    bool
	stoppedAt   stream.ID
}

// parse reads the option at argument i, and returns how many arguments it
// took: 0 if it is not one of these.
func (o *trimOptions) parse(c *command.Call, i int) (used int, err error) {
	hasValue := i+1 < len(c.Args)
	switch {
	case hasValue && (c.Is(i, "maxlen") || c.Is(i, "minid")):
		err = o.parseThreshold(c, i)
		return o.thresholdAt + 1 - i, err
	case hasValue && c.Is(i, "limit"):
		o.hasLimit = true
		if o.Limit, err = c.Int(i + 1); o.Limit < 0 {
			err = errNegativeLimit
		}
		return 2, err
	case o.refs.parse(c.Args[i]):
		return 1, nil
	}
	return 0, nil
}

func (o *trimOptions) parseThreshold(c *command.Call, i int) (err error) {
	if o.thresholdAt != 0 {
		return errTwoStrategies
	}
	o.ByID, o.thresholdAt = c.Is(i, "minid"), i+1
	if next := c.Args[i+1]; i+2 < len(c.Args) && (isSymbol(next, '~') || isSymbol(next, '=')) {
		o.Approximate, o.thresholdAt = next[0] == '~', i+2
	}
	if o.ByID {
		o.MinID, err = parseID(c.Args[o.thresholdAt])
	} else if o.MaxLen, err = c.Int(o.thresholdAt); o.MaxLen < 0 {
		err = errNegativeMaxLen
	}
	return err
}

// finish checks the options against each other, and fills in the defaults.
func (o *trimOptions) finish(c *command.Call) error {
	o.Policy = o.refs.policy
	switch {
	case o.Limit > 0 && o.thresholdAt == 0:
		return errLimitAlone
	case isReplayed(c):
		o.Limit = 0 // the threshold has been rewritten to allow for it
	case o.hasLimit && !o.Approximate:
		return errLimitWhenExact
	case o.Approximate && !o.hasLimit:
		perNode := int64(c.DB.Env().Limits.StreamNodeMaxEntries)
		if perNode == 0 {
			perNode = unboundedNodeSize
		}
		o.Limit = defaultLimitNodes * min(perNode, maxDefaultLimit/defaultLimitNodes)
	}
	return nil
}

func (o *trimOptions) apply(s object.Stream) (removed int) {
	removed, o.stoppedAt = s.Trim(o.Trim)
	return removed
}

// rewriteUpTo starts an effect with the arguments before end. An approximate
// trim depends on how the nodes fall, so it becomes the exact one that has the
// same result.
func (o *trimOptions) rewriteUpTo(c *command.Call, s stream.Stream, end int) effects.Builder {
	effect := c.Rewrite(zmalloc.String(c.Args[0]))
	if !o.Approximate {
		return effect.Bytes(c.Args[1:end]...)
	}
	strategy := c.Args[o.thresholdAt-2]
	effect.Bytes(c.Args[1 : o.thresholdAt-2]...)
	// Entries that groups still need survive ACKED, so what is left does not tell
	// where that trim ended.
	switch skips := o.Policy == stream.OnlyAcked; {
	case skips && o.stoppedAt.IsZero():
		effect.Bytes(strategy).String("=").Bytes(c.Args[o.thresholdAt])
	case skips:
		withID(effect.String("MINID").String("="), o.stoppedAt)
	case !o.ByID:
		effect.Bytes(strategy).String("=").Int(int64(s.Len()))
	case s.Len() == 0:
		withID(effect.Bytes(strategy).String("="), stream.MaxID())
	case o.Policy == stream.KeepRefs:
		withID(effect.Bytes(strategy).String("="), o.stoppedAt)
	default:
		withID(effect.Bytes(strategy).String("="), s.FirstID())
	}
	return effect.Bytes(c.Args[o.thresholdAt+1 : end]...)
}
