package store

import (
	"database/sql"

	"github.com/tabhand/tabhand/bridge/protocol"
)

const isGrant = "site = ?1 AND weight = ?2 AND method = ?3 AND path = ?4 AND operation = ?5"

func grantKey(grant protocol.Grant) []any {
	return []any{grant.Site, grant.Risk, grant.Write.Method, grant.Write.Path, grant.Write.Operation}
}

// AddGrant keeps a lasting approval. Adding one again changes nothing.
func (s *Store) AddGrant(grant protocol.Grant) error {
	_, err := s.db.Exec("INSERT OR IGNORE INTO grants VALUES (?,?,?,?,?,?)", append(grantKey(grant), grant.Created)...)
	return err
}

// RemoveGrant removes a grant and reports whether there was one. A site's goes with those of its actions and writes.
func (s *Store) RemoveGrant(grant protocol.Grant) (bool, error) {
	var removed int64
	err := s.flushed(func() error {
		result, err := s.db.Exec("DELETE FROM grants WHERE site = ?1 AND ?2 || ?3 = '' OR "+isGrant, grantKey(grant)...)
		if err == nil {
			removed, err = result.RowsAffected()
		}
		return err
	})
	return removed > 0, err
}

// HasGrant reports whether just this is allowed for good.
func (s *Store) HasGrant(grant protocol.Grant) (bool, error) {
	var found bool
	err := s.db.QueryRow("SELECT EXISTS (SELECT 1 FROM grants WHERE "+isGrant+")", grantKey(grant)...).Scan(&found)
	return found, err
}

// Grants returns all grants, by site.
func (s *Store) Grants() ([]protocol.Grant, error) {
	return collect(s, func(rows *sql.Rows) (protocol.Grant, error) {
		var grant protocol.Grant
		err := rows.Scan(&grant.Site, &grant.Risk, &grant.Write.Method, &grant.Write.Path, &grant.Write.Operation, &grant.Created)
		return grant, err
	}, "SELECT site, weight, method, path, operation, created FROM grants ORDER BY site, method != '', weight, path, method, operation")
}
