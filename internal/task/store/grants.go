package store

import (
	"database/sql"

	"github.com/tabhand/tabhand/bridge/protocol"
)

// AddGrant keeps a lasting approval. Adding one again changes nothing.
func (s *Store) AddGrant(grant protocol.Grant) error {
	_, err := s.db.Exec("INSERT OR IGNORE INTO grants VALUES (?,?,?)", grant.Site, grant.Risk, grant.Created)
	return err
}

// RemoveGrant removes a grant and reports whether there was one. A site's goes with those of its actions.
func (s *Store) RemoveGrant(grant protocol.Grant) (bool, error) {
	var removed int64
	err := s.flushed(func() error {
		result, err := s.db.Exec("DELETE FROM grants WHERE site = ?1 AND (?2 = '' OR weight = ?2)", grant.Site, grant.Risk)
		if err == nil {
			removed, err = result.RowsAffected()
		}
		return err
	})
	return removed > 0, err
}

// HasGrant reports whether a site, or with a weight that kind of action on it, is allowed for good.
func (s *Store) HasGrant(site string, weight protocol.Risk) (bool, error) {
	var found bool
	err := s.db.QueryRow("SELECT EXISTS (SELECT 1 FROM grants WHERE site = ? AND weight = ?)", site, weight).Scan(&found)
	return found, err
}

// Grants returns all grants, by site.
func (s *Store) Grants() ([]protocol.Grant, error) {
	return collect(s, func(rows *sql.Rows) (protocol.Grant, error) {
		var grant protocol.Grant
		err := rows.Scan(&grant.Site, &grant.Risk, &grant.Created)
		return grant, err
	}, "SELECT site, weight, created FROM grants ORDER BY site, weight")
}
