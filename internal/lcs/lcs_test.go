package lcs

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// textbook returns the offsets that the full table pairs up, last pair first.
func textbook(a, b []byte) (pairs [][2]int) {
	cells := make([][]int, len(a)+1)
	for i := range cells {
		cells[i] = make([]int, len(b)+1)
		for j := 1; i > 0 && j <= len(b); j++ {
			cells[i][j] = max(cells[i-1][j], cells[i][j-1])
			if a[i-1] == b[j-1] {
				cells[i][j] = cells[i-1][j-1] + 1
			}
		}
	}
	for i, j := len(a), len(b); i > 0 && j > 0; {
		switch {
		case a[i-1] == b[j-1]:
			i, j = i-1, j-1
			pairs = append(pairs, [2]int{i, j})
		case cells[i-1][j] > cells[i][j-1]:
			i--
		default:
			j--
		}
	}
	return pairs
}

func TestAgreesWithTheFullTable(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		alphabet := 1 << r.IntN(9)
		random := func() []byte {
			s := make([]byte, r.IntN(1<<r.IntN(9)+1))
			for i := range s {
				s[i] = byte(r.IntN(alphabet))
			}
			return s
		}
		a, b := random(), random()
		var got [][2]int
		for _, m := range Matches(a, b) {
			for k := m.Length - 1; k >= 0; k-- {
				got = append(got, [2]int{m.A + k, m.B + k})
			}
		}
		if want := textbook(a, b); !slices.Equal(got, want) || Length(a, b) != len(want) {
			t.Fatalf("%q and %q: length %d, pairs %v, want %v", a, b, Length(a, b), got, want)
		}
	}
}
