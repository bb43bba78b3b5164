package store

import (
	"context"
	"errors"
	"fmt"

	codes "modernc.org/sqlite/lib"
)

// ErrDamaged means that SQLite has found the file itself at fault.
var ErrDamaged = errors.New("is damaged")

// DamageRemedy is what to do about a file that has ErrDamaged.
const DamageRemedy = "Run `tabhand stop` and move the file away; tabhand then starts a new history"

// Explain names the file and the remedy in an error that comes of damage. Any other it returns as it is.
func (s *Store) Explain(err error) error {
	if errors.Is(err, ErrDamaged) || !hasCode(err, codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB) {
		return err
	}
	return fmt.Errorf("%s %w (%w). %s", s.path, ErrDamaged, err, DamageRemedy)
}

// Verify reads the whole file, since damage behind a whole header shows only when a query meets it.
func (s *Store) Verify(ctx context.Context) error {
	var finding string
	if err := s.db.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&finding); err != nil || finding == "ok" {
		return s.Explain(err)
	}
	return fmt.Errorf("%s %w. %s", s.path, ErrDamaged, DamageRemedy)
}
