// Package version names this release and the Redis that it behaves as.
package version

const (
	// Goredis is this release.
	Goredis = "0.1.0"
	// Redis is the release whose behaviour it has, which clients test for features.
	Redis = "8.8.0"
)
