package tool

import "github.com/tabhand/tabhand/internal/config"

// Request is a tool call with the settings of the client that makes it.
type Request struct {
	Call
	// ID stays the same when a call is sent again after a lost connection.
	ID       string          `json:"id"`
	ClientID string          `json:"client_id"`
	Settings config.Settings `json:"settings"`
	// Resent means that an earlier daemon may have acted on this call before it ended.
	Resent bool `json:"resent,omitempty"`
}
