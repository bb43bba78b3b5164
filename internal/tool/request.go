package tool

import (
	"encoding/json"

	"github.com/tabhand/tabhand/internal/config"
)

// Call is one use of a tool by an MCP client or the command line.
type Call struct {
	// Client is the name that the caller gave for itself.
	Client string          `json:"client"`
	Tool   string          `json:"tool"`
	Args   json.RawMessage `json:"args"`
	// WillAsk means that an approval in the result is put to the person, and the result not passed on.
	WillAsk bool `json:"will_ask,omitempty"`
	// HeldUp, on get_status, names the tool that an approval held up, and whose result is due.
	HeldUp string `json:"held_up,omitempty"`
	// Own marks a task tool that tabhand calls for the person, whichever tools their clients are offered.
	Own bool `json:"own,omitempty"`
	// Via names the tabhands that the call has come through, if its client is a broker.
	Via []string `json:"via,omitempty"`
	// Env is the caller's environment, for the commands that the call starts. It is never stored.
	Env []string `json:"env,omitempty"`
}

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
