package command

import (
	"slices"

	"goredis/internal/glob"
	"goredis/internal/resp"
)

// CheckPatterns refuses glob patterns that could take quadratic time to match.
func CheckPatterns(patterns ...[]byte) error {
	if slices.ContainsFunc(patterns, glob.TooCostly) {
		return resp.Errorf("ERR the pattern is too complex: it has over %d bytes between wildcards", glob.MaxStretch)
	}
	return nil
}
