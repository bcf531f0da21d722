package command

import "testing"

func TestArityFollowsFromSyntax(t *testing.T) {
	for syntax, want := range map[string]int{
		"":                                  1,
		"key <LEFT | RIGHT>":                3,
		"key field value [field value ...]": -4,
		"key [NX | XX] [EX seconds]":        -2,
		"key <NOW | AT time>":               -3,
		"[key [key ...]]":                   -1,
	} {
		if got := arityOf(syntax, 1); got != want {
			t.Errorf("%q has arity %d, want %d", syntax, got, want)
		}
	}
}

func TestDurationsAreWithinAnEighth(t *testing.T) {
	for nanos := int64(0); nanos < 1e12; nanos += 1 + nanos/7 {
		var stats Stats
		stats.Record(nanos)
		found := 0
		for top := range stats.Durations() {
			if found++; top < nanos || top > nanos+nanos/8 {
				t.Fatalf("%d ns is counted up to %d", nanos, top)
			}
		}
		if found != 1 {
			t.Fatalf("%d ns is in %d ranges", nanos, found)
		}
	}
}
