package keyspace

import (
	"errors"
	"fmt"

	"goredis/internal/explain"
)

// Validate checks every table and value.
func (s *Store) Validate() error {
	for _, db := range s.DBs {
		if err := errors.Join(db.keys.Validate(), db.deadlines.Validate(), db.validateIndex()); err != nil {
			return fmt.Errorf("database %d: %w", db.Index, err)
		}
		for e := range s.All(db.Table) {
			if err := e.Value().Validate(); err != nil {
				return fmt.Errorf("database %d, key %s: %w", db.Index, explain.Text(e.Key()), err)
			}
		}
	}
	return nil
}
