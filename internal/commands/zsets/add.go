package zsets

import (
	"slices"

	"goredis/internal/command"
	"goredis/internal/number"
	"goredis/internal/resp"
	"goredis/object"
)

const (
	errNXAndXX       = resp.Error("ERR XX and NX options at the same time are not compatible")
	errGTLTAndNX     = resp.Error("ERR GT, LT, and/or NX options at the same time are not compatible")
	errManyIncrement = resp.Error("ERR INCR option supports a single increment-element pair")
	errScoreNaN      = resp.Error("ERR resulting score is not a number (NaN)")
)

var zadd = command.Spec{
	Name: "zadd", Syntax: "key [NX | XX] [GT | LT] [CH] [INCR] score member [score member ...]",
	Summary: "Sets the scores of members, adding those that are new.",
	Flags:   command.Write | command.DenyOOM | command.Fast, Keys: command.KeyAt(1, command.Update),
	Foresee: foreseeAddition(false),
	Run:     func(c *command.Call) error { return add(c, Addition{}) },
}

var zincrby = command.Spec{
	Name: "zincrby", Syntax: "key increment member",
	Summary: "Adds to a member's score, which starts at 0.",
	Flags:   command.Write | command.DenyOOM | command.Fast, Keys: command.KeyAt(1, command.Update|command.Access),
	Foresee: foreseeAddition(true),
	Run: func(c *command.Call) error {
		return add(c, Addition{Increment: true})
	},
}

var zrem = command.Spec{
	Name: "zrem", Syntax: "key member [member ...]",
	Summary: "Removes members from a sorted set.",
	Flags:   command.Write | command.Fast, Keys: command.KeyAt(1, command.Delete),
	Foresee: func(f *object.Forecast, value object.Object, args [][]byte) { f.Removal(value, args[2]) },
	Run: func(c *command.Call) error {
		key := c.Args[1]
		z, found, err := c.DB.SortedSetForWrite(key)
		if !found {
			return c.Reply.ZeroOr(err)
		}
		count := 0
		for _, member := range z.Foreseen(c.Args[2:], 1, nil) {
			if z.Remove(member) {
				count++
			}
		}
		removed(c, key, z, "zrem", count)
		return c.Reply.Int(count)
	},
}

// foreseeAddition looks at the last pair, which no options come after.
func foreseeAddition(increment bool) func(*object.Forecast, object.Object, [][]byte) {
	return func(f *object.Forecast, value object.Object, args [][]byte) {
		var score float64
		if f.WantsSearches(value) {
			score, _ = number.ParseFloat(args[len(args)-2])
		}
		f.Addition(value, args[len(args)-1], score, increment)
	}
}

// Addition is a request to ZADD, or to GEOADD once its places are scores.
type Addition struct {
	object.AddOptions
	CountUpdates bool // CH
}

// parseOptions reads the options that follow the key, and returns the index of
// the first argument that is not one.
func (a *Addition) parseOptions(c *command.Call) int {
	for i := 2; ; i++ {
		switch {
		case i == len(c.Args) || len(c.Args[i]) == 0 || c.Args[i][0] <= '9':
			return i
		case c.Is(i, "nx"):
			a.OnlyNew = true
		case c.Is(i, "xx"):
			a.OnlyExisting = true
		case c.Is(i, "gt"):
			a.OnlyGreater = true
		case c.Is(i, "lt"):
			a.OnlyLess = true
		case c.Is(i, "ch"):
			a.CountUpdates = true
		case c.Is(i, "incr"):
			a.Increment = true
		default:
			return i
		}
	}
}

func add(c *command.Call, a Addition) error {
	first := a.parseOptions(c)
	switch left := len(c.Args) - first; {
	case left == 0 || left%2 != 0:
		return command.ErrSyntax
	case a.OnlyNew && a.OnlyExisting:
		return errNXAndXX
	case a.OnlyNew && (a.OnlyGreater || a.OnlyLess), a.OnlyGreater && a.OnlyLess:
		return errGTLTAndNX
	case a.Increment && left > 2:
		return errManyIncrement
	}
	var storage [16]float64
	scores := slices.Grow(storage[:0], (len(c.Args)-first)/2)
	for i := first; i < len(c.Args); i += 2 {
		score, err := c.Float(i)
		if err != nil {
			return err
		}
		scores = append(scores, score)
	}
	_, err := a.Apply(c, scores, c.Args[first+1:], 2)
	return err
}

// Apply gives the scores to every stride-th of members, in the command's first
// key. It replies, and reports whether anything changed.
func (a Addition) Apply(c *command.Call, scores []float64, members [][]byte, stride int) (bool, error) {
	key := c.Args[1]
	z, found, err := c.DB.SortedSetForWrite(key)
	switch {
	case err != nil:
		return false, err
	case found:
		z.Expect(len(scores))
	case !a.OnlyExisting:
		z = c.DB.Add(key, object.NewSortedSet(c.DB.Env(), len(scores), len(members[0])))
	case a.Increment:
		return false, c.Reply.Null()
	default:
		return false, c.Reply.Int(0)
	}
	if a.Increment {
		return a.increment(c, z, members[0], scores[0])
	}

	var outcomes [object.MemberAdded + 1]int
	for i, member := range z.Foreseen(members, stride, scores) {
		_, outcome := z.Add(member, scores[i], a.AddOptions)
		outcomes[outcome]++
	}
	count := outcomes[object.MemberAdded] + outcomes[object.ScoreUpdated]
	changed(c, key, "zadd", count)
	if a.CountUpdates {
		return count > 0, c.Reply.Int(count)
	}
	return count > 0, c.Reply.Int(outcomes[object.MemberAdded])
}

func (a Addition) increment(c *command.Call, z object.SortedSet, member []byte, by float64) (bool, error) {
	score, outcome := z.Add(member, by, a.AddOptions)
	switch outcome {
	case object.ScoreNotANumber:
		return false, errScoreNaN
	case object.ScoreRefused:
		return false, c.Reply.Null()
	case object.ScoreUnchanged:
		return false, c.Reply.Double(score)
	}
	changed(c, c.Args[1], "zincr", 1)
	return true, c.Reply.Double(score)
}
