package number

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestParseIntAcceptsOnlyTheCanonicalSpelling(t *testing.T) {
	texts := []string{
		"", "-", "0", "-0", "00", "01", "+1", " 1", "1 ", "1a", "-1", "9", ":", "/", "1.0",
		"9223372036854775807", "9223372036854775808", "-9223372036854775808", "-9223372036854775809",
		"18446744073709551617", "-18446744073709551617", "9999999999999999999",
	}
	for _, text := range texts {
		want, err := strconv.ParseInt(text, 10, 64)
		canonical := err == nil && string(AppendInt(nil, want)) == text
		if got, ok := ParseInt([]byte(text)); ok != canonical || ok && got != want {
			t.Errorf("ParseInt(%q) = %d, %v", text, got, ok)
		}
	}
}

func TestPackDigits(t *testing.T) {
	for half := range uint32(10_000) {
		for _, v := range []uint32{half, half * 10_000, half * 10_001} {
			text, digits := PackDigits(v)
			if got := binary.LittleEndian.AppendUint64(nil, text)[:digits]; string(got) != strconv.Itoa(int(v)) {
				t.Fatalf("%d printed as %q", v, got)
			}
		}
	}
}

// The expected texts are Redis 8.8's replies to ZADD, then ZSCORE.
func TestScoresReadAndPrintAsInRedis(t *testing.T) {
	for text, want := range map[string]string{
		"1e18": "1000000000000000000", "4611686018427387904": "4611686018427387904",
		"4611686018427388928": "4611686018427389000", "9e18": "9e+18", "1.5e22": "1.5e+22",
		"123456789012345678901234":  "123456789012345690000000",
		"1234567890123456789012345": "1.2345678901234568e+24", "1e23": "99999999999999990000000",
		"0.1": "0.1", "0.000001": "0.000001", "0.0000001": "1e-7", "0.00001234": "1.234e-5",
		"0.00123456789": "0.00123456789", "1234.56789012": "1234.56789012",
		"12345.678901234": "1.2345678901234e+4", "1e-320": "1e-320", "5e-324": "5e-324",
		"1.7976931348623157e308": "1.7976931348623157e+308", "9007199254740993": "9007199254740992",
		"0x10": "16", "0x1p3": "8", "0x.8": "0.5", "+inf": "inf", "-Infinity": "-inf",
		"1.": "1", ".5": "0.5", "+1": "1", "1e+5": "100000", "00012": "12", "0e999": "0",
	} {
		f, ok := ParseFloat([]byte(text))
		if got := string(AppendFloat(nil, f)); !ok || got != want {
			t.Errorf("%q prints as %q (read: %v), want %q", text, got, ok, want)
		}
	}
	for _, text := range []string{"", ".", "-", "nan", "infi", " 1", "1 ", "1_0", "0x1_0", "1e", "0b1", "+-1", "1e400", "1e-400", "1.2.3"} {
		if f, ok := ParseFloat([]byte(text)); ok {
			t.Errorf("ParseFloat(%q) = %v, want a refusal", text, f)
		}
	}
}

func TestParseBoundIsLenient(t *testing.T) {
	for text, want := range map[string]float64{"": 0, " 1": 1, "1e400": math.Inf(1), "1e-400": 0} {
		if got, ok := ParseBound([]byte(text)); !ok || got != want {
			t.Errorf("ParseBound(%q) = %v, %v", text, got, ok)
		}
	}
	for _, text := range []string{" ", "1 ", "nan"} {
		if _, ok := ParseBound([]byte(text)); ok {
			t.Errorf("ParseBound(%q) succeeded", text)
		}
	}
}

func TestScoresSurviveARoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		for _, f := range []float64{math.Float64frombits(random.Uint64()), float64(random.Int32()) / 1000} {
			if math.IsNaN(f) {
				continue
			}
			text := AppendFloat(nil, f)
			if got, ok := ParseFloat(text); !ok || got != f || len(text) > MaxFloatLen {
				t.Fatalf("%v printed as %s and read back as %v, %v", f, text, got, ok)
			}
		}
	}
}

func TestScoresDoNotAllocate(t *testing.T) {
	buf := make([]byte, 0, MaxFloatLen)
	for _, text := range [][]byte{[]byte("12"), []byte("-1.2345678901234567e-100"), []byte("-inf")} {
		allocations := testing.AllocsPerRun(10, func() {
			f, _ := ParseFloat(text)
			buf = AppendFloat(buf[:0], f)
		})
		if allocations != 0 {
			t.Errorf("%s: %v allocations", text, allocations)
		}
	}
}
