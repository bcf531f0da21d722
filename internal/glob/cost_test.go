package glob

import (
	"strings"
	"testing"
)

func TestTooCostly(t *testing.T) {
	long := func(s string) string { return strings.Repeat(s, MaxStretch) }
	for pattern, want := range map[string]bool{
		"user:*:name": false, long("ab") + "*": false, long("*?"): false,
		"*" + long("a"): true, long("**"): true, "[" + long("a*") + "]": true, "*" + long(`\*`): true,
	} {
		if TooCostly([]byte(pattern)) != want {
			t.Errorf("TooCostly(%.20q...) is %v", pattern, !want)
		}
	}
}
