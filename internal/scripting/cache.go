package scripting

import (
	"container/list"
	"crypto/sha1"
	"encoding/hex"
	"strings"

	"goredis/internal/lua"
	"goredis/internal/resp"
	"goredis/zmalloc"
)

const (
	// maxEvaluated is how many scripts are kept that only EVAL has seen.
	maxEvaluated = 500
	// maxCompiled is how many loaded scripts stay compiled. The others keep
	// their source, since SCRIPT LOAD promises that EVALSHA will work.
	maxCompiled = 2000
)

// DigestLength is the length of a script's name: its SHA-1 in hexadecimal.
const DigestLength = 2 * sha1.Size

// Routine is something that can be run: a script or a function.
type Routine struct {
	Name  string // a script's digest
	Flags Flags
	body  lua.Value
}

type script struct {
	Routine
	source string
	queue  *list.List // of the cache's two, the one it belongs in
	place  *list.Element
}

// Cache holds the scripts.
type Cache struct {
	byDigest map[string]*script
	bySource map[string]*script // spares EVAL the SHA-1
	// Compiled scripts, the most recently used first.
	evaluated, loaded list.List
	bytes, evictions  int
}

func digest(text string) string {
	sum := sha1.Sum([]byte(text))
	return hex.EncodeToString(sum[:])
}

func (c *Cache) clear() {
	*c = Cache{byDigest: map[string]*script{}, bySource: map[string]*script{}, evictions: c.evictions}
}

// Compile returns the script with this source.
func (c *Cache) Compile(source []byte) (*Routine, error) { return c.add(source, false) }

// Load is [Cache.Compile] for a script that stays until the cache is flushed.
func (c *Cache) Load(source []byte) (*Routine, error) { return c.add(source, true) }

func (c *Cache) add(source []byte, keep bool) (*Routine, error) {
	s := c.bySource[string(source)]
	if s == nil {
		s = &script{source: string(source), queue: &c.evaluated}
		if err := s.compile(); err != nil {
			return nil, err
		}
		s.Name = digest(s.source)
		c.byDigest[s.Name], c.bySource[s.source] = s, s
		c.bytes += len(s.source)
	}
	if keep && s.queue != &c.loaded {
		s.unqueue()
		s.queue = &c.loaded
	}
	return c.use(s)
}

// Find returns the script with this digest.
func (c *Cache) Find(digest []byte) (*Routine, error) {
	s := c.lookup(digest)
	if s == nil {
		return nil, ErrNoScript
	}
	return c.use(s)
}

// ErrNoScript is the error for an unknown digest.
const ErrNoScript = resp.Error("NOSCRIPT No matching script. Please use EVAL.")

// Has reports whether there is a script with this digest.
func (c *Cache) Has(digest []byte) bool { return c.lookup(digest) != nil }

func (c *Cache) lookup(digest []byte) *script {
	if s := c.byDigest[string(digest)]; s != nil || len(digest) != DigestLength {
		return s
	}
	return c.byDigest[strings.ToLower(string(digest))]
}

func (c *Cache) use(s *script) (*Routine, error) {
	if s.place != nil {
		s.queue.MoveToFront(s.place)
		return &s.Routine, nil
	}
	if s.body.IsNil() {
		if err := s.compile(); err != nil {
			return nil, err
		}
	}
	s.place = s.queue.PushFront(s)
	if c.evaluated.Len() > maxEvaluated {
		oldest := c.evaluated.Remove(c.evaluated.Back()).(*script)
		delete(c.byDigest, oldest.Name)
		delete(c.bySource, oldest.source)
		c.bytes -= len(oldest.source)
		c.evictions++
	}
	if c.loaded.Len() > maxCompiled {
		oldest := c.loaded.Back().Value.(*script)
		oldest.unqueue()
		oldest.body = lua.Nil()
	}
	return &s.Routine, nil
}

func (s *script) unqueue() {
	if s.place != nil {
		s.queue.Remove(s.place)
		s.place = nil
	}
}

func (s *script) compile() error {
	flags, code, err := parseScript(s.source)
	if err != nil {
		return err
	}
	s.Flags = flags
	if s.body, err = lua.Load(code, "@user_script"); err != nil {
		return resp.Errorf("ERR Error compiling script (new function): %v", err)
	}
	return nil
}

// FlagsOfSource returns what a script declares, without compiling it. A faulty
// declaration counts as none, as the script will be refused anyway.
func FlagsOfSource(source []byte) Flags {
	flags, _, err := parseScript(zmalloc.String(source))
	if err != nil {
		return undeclared
	}
	return flags
}

// FlagsOf returns what the script with this digest declares.
func (c *Cache) FlagsOf(digest []byte) Flags {
	if s := c.lookup(digest); s != nil {
		return s.Flags
	}
	return undeclared
}
