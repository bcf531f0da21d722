package number

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

func addTexts(a, b string) string {
	x, okX := ParseExtended([]byte(a))
	y, okY := ParseExtended([]byte(b))
	if !okX || !okY {
		return "invalid"
	}
	sum, finite := x.Add(y)
	if !finite {
		return "not finite"
	}
	return string(AppendExtended(nil, sum))
}

func TestExtendedSumsAsInRedis(t *testing.T) {
	for _, c := range [][3]string{
		{"0.1", "0.2", "0.3"},
		{"3000", "0.7", "3000.69999999999999996"},
		{"0", "1234.56789012", "1234.56789012000000005"},
		{"0", "123456789012345678901234", "123456789012345678897152"},
		{"-1e-30", "0", "0"},
		{"1.5", "-1.5", "0"},
		{"0x10", "0x.8", "16.5"},
		{"0.999999999999999999", "0", "1"},
		{"1e-4950", "1", "1"},
		{"1e-4952", "1", "invalid"},
		{"1e4933", "1", "invalid"},
		{"1e99999999999", "1", "invalid"},
		{"1." + strings.Repeat("0", 5118), "1", "invalid"},
		{"1e4932", "1e4932", "not finite"},
		{"inf", "-inf", "not finite"},
		{"1", "inf", "not finite"},
	} {
		if got := addTexts(c[0], c[1]); got != c[2] {
			t.Errorf("%.30s + %s = %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestExtendedAgreesWithBigFloat(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	operand := func() (string, *big.Float) {
		text := fmt.Sprintf("%d.%d", random.Int64()>>random.IntN(64), random.Int64()>>random.IntN(64))
		if random.IntN(4) == 0 {
			text += fmt.Sprintf("e%d", random.IntN(80)-50)
		}
		if random.IntN(2) == 0 {
			text = "-" + text
		}
		exact, _ := new(big.Rat).SetString(text)
		return text, new(big.Float).SetPrec(64).SetRat(exact)
	}
	for range 20_000 {
		a, x := operand()
		b, y := operand()
		want := strings.TrimSuffix(strings.TrimRight(new(big.Float).Add(x, y).Text('f', 17), "0"), ".")
		if want == "-0" {
			want = "0"
		}
		if got := addTexts(a, b); got != want {
			t.Fatalf("%s + %s = %s, want %s", a, b, got, want)
		}
		left, _ := ParseExtended([]byte(a))
		right, _ := ParseExtended([]byte(b))
		if got := left.Compare(right); got != x.Cmp(y) {
			t.Fatalf("comparing %s with %s gave %d", a, b, got)
		}
	}
}
