package object

import (
	"maps"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"goredis/listpack"
)

type modelField struct {
	value    string
	deadline int64
}

func checkHash(t *testing.T, h Hash, model map[string]modelField) {
	t.Helper()
	got := map[string]modelField{}
	for f := range h.All() {
		got[string(f.Name)] = modelField{string(f.Value), f.Deadline}
	}
	if !maps.Equal(got, model) || h.Len() != len(model) {
		t.Fatalf("the %s holds %v, want %v", h.Encoding(), got, model)
	}
	if err := h.Validate(); err != nil {
		t.Fatal(err)
	}
}

func TestHashAgainstAMap(t *testing.T) {
	for _, entries := range []int{0, 20, 1000} {
		for seed := range 6 {
			env, log := memberEnv(t, entries), memberLog{names: map[string]bool{}}
			env.Limits.HashMaxListpackValue = 200
			h, model := NewHash(env, 1), map[string]modelField{}
			rng := rand.New(rand.NewPCG(uint64(seed), 0))
			for range 400 {
				clear(log.names)
				before, wasTable := maps.Clone(model), !h.isPacked()
				stop := log.watch(h.Object)
				h = changeHash(t, rng, h, model, int64(seed))
				stop()
				checkHash(t, h, model)
				for name, f := range before {
					if wasTable && model[name] != f && !log.names[name] {
						t.Fatalf("%q changed unannounced", name)
					}
				}
			}
			for h.Free(); env.Reclaim(1000); {
			}
			if env.TimedHashes() != 0 {
				t.Fatalf("%d timed hashes are left", env.TimedHashes())
			}
		}
	}
}

func changeHash(t *testing.T, rng *rand.Rand, h Hash, model map[string]modelField, deadlineOdds int64) Hash {
	t.Helper()
	name, at := randomMember(rng, 20), int64(NoFieldDeadline)
	if rng.Int64N(6) < deadlineOdds {
		at = 1 + rng.Int64N(1000)
	}
	old, had := model[string(name)]
	f := h.Find(name)
	if f.Exists() != had || (modelField{string(f.Value), f.Deadline}) != old {
		t.Fatalf("found %+v, want %v", f, old)
	}
	switch choice := rng.IntN(20); {
	case choice == 0:
		clone := Hash{h.Clone()}
		h.Free()
		for cursor := clone.RelocateSome(0, 8); cursor != 0; {
			cursor = clone.RelocateSome(cursor, 8)
		}
		return clone
	case choice == 1:
		for h.HasDue(at) {
			if due := h.FirstDue(); due.Exists() {
				h.Remove(&due)
			}
		}
		maps.DeleteFunc(model, func(_ string, f modelField) bool { return f.deadline != NoFieldDeadline && f.deadline < at })
	case choice < 6 && had:
		h.Remove(&f)
		delete(model, string(name))
	case choice < 12 && had && h.IsTimed():
		h.SetDeadline(&f, at)
		model[string(name)] = modelField{old.value, at}
	default:
		value := strings.Repeat("v", rng.IntN(2)*(longValue-3)) + strconv.Itoa(rng.IntN(2000))
		h.Put(&f, []byte(value), at)
		model[string(name)] = modelField{value, at}
	}
	return h
}

func TestAdoptHashListpack(t *testing.T) {
	env := memberEnv(t, 2)
	for _, c := range []struct {
		entries  string
		timed    bool
		encoding string // none if refused
	}{
		{"a 1 b 2", false, "listpack"},
		{"a 1 b 2 c 3", false, "hashtable"},
		{"a 1 5 b 2 0", true, "listpackex"},
		{"a 1 5 b 2 5 c 3 0", true, "hashtable"},
		{"a 1 b", false, ""},
		{"a 1 a 2", false, ""},
		{strings.Repeat("a 1 ", 20), false, ""},
		{"a 1 0 b 2 5", true, ""},
		{"a 1 6 b 2 5", true, ""},
		{"a 1 -1", true, ""},
		{"a 1 soon", true, ""},
	} {
		lp := listpack.New(env.Heap)
		for text := range strings.FieldsSeq(c.entries) {
			lp.AppendTexts([]byte(text))
		}
		encoding := ""
		if h, err := AdoptHashListpack(env, lp.Bytes(), c.timed); err == nil {
			encoding = h.Encoding()
			h.Free()
		}
		if encoding != c.encoding {
			t.Errorf("%q: encoding %q, want %q", c.entries, encoding, c.encoding)
		}
		lp.Free()
	}
}
