package resp_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"goredis/internal/resp"
)

func TestLoansGiveTheSameOutputHoweverMuchIsSent(t *testing.T) {
	random, bypassed := rand.New(rand.NewPCG(1, 2)), 0
	for range 200 {
		var got, want []byte
		var lent [][]byte
		var w resp.Writer
		w.Bypass = func(pieces [][]byte) int {
			all := bytes.Join(pieces, nil)
			sent := []int{0, len(all), random.IntN(len(all))}[random.IntN(3)]
			got, bypassed = append(got, all[:sent]...), bypassed+sent
			return sent
		}
		endLoans := func() {
			w.AllowLoans(false)
			for _, b := range lent {
				clear(b)
			}
			lent = nil
		}
		for i := range 30 {
			value := bytes.Repeat([]byte{byte('a' + i)}, random.IntN(1<<random.IntN(20)))
			if random.IntN(5) == 0 {
				endLoans()
			} else {
				w.AllowLoans(true)
			}
			w.LentBulk(value)
			want, lent = resp.AppendBulk(want, value), append(lent, value)
		}
		endLoans()
		if got = append(got, output(&w)...); !bytes.Equal(got, want) {
			t.Fatalf("got %d bytes that differ from the %d wanted", len(got), len(want))
		}
	}
	if bypassed == 0 {
		t.Error("nothing was bypassed")
	}
}
