package command

import (
	"math"

	"goredis/internal/keyspace"
)

// Database parses argument i as the number of a database. If invalid is not nil,
// it is the error for something that is not a number.
func (c *Call) Database(i int, invalid error) (*keyspace.DB, error) {
	index, err := c.IntBetween(i, math.MinInt32, math.MaxInt32, invalid)
	if err != nil {
		return nil, err
	}
	dbs := c.DB.Store.DBs
	if index < 0 || index >= int64(len(dbs)) {
		return nil, ErrDBOutOfRange
	}
	return dbs[index], nil
}

// Words returns the arguments from i on as strings.
func (c *Call) Words(i int) []string {
	words := make([]string, 0, len(c.Args)-i)
	for _, arg := range c.Args[i:] {
		words = append(words, string(arg))
	}
	return words
}
