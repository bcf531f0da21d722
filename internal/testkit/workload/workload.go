// Package workload makes seeded streams of writes to every type, for tests that
// compare data after it has been saved, replayed or replicated. Some of the
// commands fail, which is part of the mix.
package workload

import (
	"math/rand/v2"
	"strconv"
	"strings"
)

// Features is a set of commands that a workload may use.
type Features int

// Each set includes those before it.
const (
	Redis62        Features = iota // what Redis 6.2 has
	FieldDeadlines                 // Redis 7.4 and Valkey 9
	Redis88
)

// In a template, each of these words is replaced:
//
//	%s %l %e %z %h %x   a key of a string, list, set, sorted set, hash or stream
//	%k %K               a key of any type, and another of the same type
//	%r                  one of many further keys
//	%m %v %n %i %o %t   a member, a value, a small number, an index, a bit offset, a distant deadline
//	%B %I %G %C         a long string, a stream ID, a group, a consumer
//
// What follows "..." is repeated up to some hundreds of times.
var templates = [...]string{
	Redis62: `SET %r %v|SET %r %v PXAT %t|DEL %r|INCR %r|MSET ... %r %v|DEL ... %r|GETEX %r PERSIST
		APPEND %s %v|SETRANGE %s %o %v|SETBIT %s %o 1|BITFIELD %s INCRBY u8 %o 7|APPEND %s %B|PFADD hll ... %m|PFCOUNT hll
		RPUSH %l ... %v|LPUSH %l ... %v|LPUSH %l %v|RPOP %l %n|LPOP %l %n|LSET %l %i %v|LINSERT %l BEFORE %m %v|LREM %l 2 %m
		LMOVE %l %l LEFT RIGHT|RPUSH %l %m|LTRIM %l %n -9
		SADD %e ... %m|SADD %e %m|SREM %e %m|SREM %e ... %m|SPOP %e %n|SMOVE %e %e %m|SADD ints ... %i|SADD few %n x
		ZADD %z ... %i %m|ZADD %z %i %m|ZINCRBY %z 0.25 %m|ZREM %z ... %m|ZPOPMAX %z %n|ZPOPMIN %z|ZREMRANGEBYRANK %z 5 %n
		GEOADD %z 13.5 %n %m|ZADD top %i %n
		HSET %h ... %m %v|HSET %h %m %v|HDEL %h ... %m|HDEL %h %m|HINCRBY %h %m 3|HSET cart %n %i
		XADD %x %I f %v|XADD %x %I f %v g %m|XADD %x %I f %B|XDEL %x %I|XGROUP CREATE %x %G 0 MKSTREAM|XACK %x %G %I
		XREADGROUP GROUP %G %C COUNT %n STREAMS %x >|XCLAIM %x %G %C 0 %I|XTRIM %x MAXLEN 300|PEXPIREAT %k %t|PERSIST %k`,
	FieldDeadlines: `HPEXPIREAT %h %t FIELDS 2 %m %m|HPEXPIREAT cart %t FIELDS 1 %n|HPERSIST %h FIELDS 1 %m`,
	Redis88:        `XADD idempotent IDMP %C %m * f %v|XNACK %x %G FAIL IDS 1 %I|XACKDEL %x %G IDS 1 %I`,
}

// rare are the commands that replace whole values and databases.
const rare = `DEL %k|UNLINK %k|RENAME %k %K|RENAME %k %K|COPY %k %K REPLACE|MOVE %k 1|SET %s %v|SET %s %B|SPOP %e 900|LTRIM %l 0 %n
	SUNIONSTORE %e %e %e|ZUNIONSTORE %z 2 %z %z|BITOP NOT %s %s|SORT %l BY nosort STORE %l|XGROUP DESTROY %x %G|XGROUP DELCONSUMER %x %G %C
	SWAPDB 0 1|SWAPDB 1 2|SELECT 0|SELECT 0|SELECT 1|FLUSHDB`

// A Workload is a stream of commands.
type Workload struct {
	// Members is about how many elements a collection grows to.
	Members int

	random       *rand.Rand
	common, rare []string
	lastID       int
	keyType      string
}

// New returns the workload for a seed.
func New(seed uint64, features Features) *Workload {
	split := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return r == '|' || r == '\n' })
	}
	return &Workload{
		Members: 2000, random: rand.New(rand.NewPCG(seed, 0)),
		common: split(strings.Join(templates[:features+1], "|")), rare: split(rare),
	}
}

// Grow returns a command that leaves whole values and databases alone.
func (w *Workload) Grow() []string { return w.expand(w.common) }

// Next returns any command.
func (w *Workload) Next() []string {
	if w.random.IntN(20) == 0 {
		return w.expand(w.rare)
	}
	return w.Grow()
}

func (w *Workload) expand(choices []string) (args []string) {
	once, repeated, _ := strings.Cut(choices[w.random.IntN(len(choices))], "...")
	for word := range strings.FieldsSeq(once + strings.Repeat(repeated, 1+w.random.IntN(w.Members/8))) {
		args = append(args, w.fill(word, args))
	}
	return args
}

func (w *Workload) number(limit int) string { return strconv.Itoa(w.random.IntN(limit)) }

func (w *Workload) fill(word string, before []string) string {
	switch word {
	case "%s", "%l", "%e", "%z", "%h", "%x":
		return word[1:] + w.number(2)
	case "%k":
		w.keyType = string("slezhx"[w.random.IntN(6)])
		fallthrough
	case "%K":
		return w.keyType + w.number(2)
	case "%r":
		return "key:" + w.number(w.Members)
	case "%m":
		return []string{"", "member-"}[w.random.IntN(2)] + w.number(w.Members)
	case "%v":
		return strings.Repeat("value ", w.random.IntN(1<<w.random.IntN(5))) + w.number(1<<w.random.IntN(40))
	case "%n":
		return w.number(20)
	case "%i":
		return strconv.Itoa(w.random.IntN(w.Members/4) - w.Members/8)
	case "%o":
		return w.number(w.Members * 200 >> w.random.IntN(8))
	case "%t":
		return strconv.Itoa(4e12 + w.random.IntN(1e9))
	case "%B":
		return strings.Repeat(w.number(1e9), w.random.IntN(w.Members>>w.random.IntN(4)))
	case "%G", "%C":
		return word[1:] + w.number(2)
	case "%I":
		if before[0] == "XADD" {
			w.lastID++
			return strconv.Itoa(w.lastID)
		}
		return w.number(w.lastID + 1)
	}
	return word
}
