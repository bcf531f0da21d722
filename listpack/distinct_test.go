package listpack

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func viewOf(entries []Entry) View {
	size := EmptySize
	for _, e := range entries {
		size += e.Size()
	}
	v := Frame(make([]byte, size), len(entries))
	rest := v[HeaderSize:]
	for _, e := range entries {
		rest = rest[e.Put(rest):]
	}
	return v
}

func TestSurelyDistinctMissesNoRepeat(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	distinct, sure := 0, 0
	for range 3000 {
		width, prefix := 1+random.IntN(3), strings.Repeat("n", random.IntN(9))
		var entries []Entry
		names, groups := map[string]bool{}, random.IntN(129)
		for range groups {
			name := fmt.Sprint(prefix, random.IntN(groups*groups)<<(groups%9))
			names[name], entries = true, append(entries, Text([]byte(name)))
			for range width - 1 {
				entries = append(entries, Text([]byte(strings.Repeat("7", random.IntN(70)))))
			}
		}
		switch got := viewOf(entries).SurelyDistinct(width); {
		case got && len(names) < groups:
			t.Fatalf("missed a repeat in %v", entries)
		case got:
			sure++
			fallthrough
		case len(names) == groups:
			distinct++
		}
	}
	if distinct < 1000 || sure < distinct*99/100 {
		t.Errorf("sure of %d out of %d", sure, distinct)
	}
}

func TestValidateNoticesWideIntegers(t *testing.T) {
	for width, tag := range map[int]byte{2: tagInt16, 3: tagInt24, 4: tagInt32} {
		for shift := range 8*width - 1 {
			for _, n := range []int64{1<<shift - 1, 1 << shift, -1 << shift, -1<<shift - 1} {
				v := Frame(make([]byte, EmptySize+width+2), 1)
				v[HeaderSize], v[HeaderSize+width+1] = tag, byte(width+1)
				for i := range width {
					v[HeaderSize+1+i] = byte(n >> (8 * i))
				}
				if canonical, err := v.validate(); err != nil || canonical != (Int(n).Size() == width+2) {
					t.Errorf("%d in %d bytes: canonical %v, %v", n, width, canonical, err)
				}
			}
		}
	}
}
