package server

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// nameHeader, like the parameter `session`, keeps apart callers that nothing else tells apart.
	nameHeader   = "Tabhand-Session"
	maxNameRunes = 64
)

// Caller is who makes a call.
type Caller struct {
	// ID is the same for the calls that share an open browser task and terminal sessions.
	ID string
	// Header is that of the call's HTTP request, if it came by one.
	Header http.Header
}

func callerOf(request *mcp.CallToolRequest) Caller {
	var caller Caller
	if request.Extra != nil {
		caller.Header = request.Extra.Header
	}
	info := request.ClientInfo()
	switch name, session := caller.Header.Get(nameHeader), request.Session.ID(); {
	case name != "":
		caller.ID = "http:named:" + name
	case session != "":
		caller.ID = sessionCaller(session)
	case info != nil:
		// The new protocol has no sessions, and this is all that a client says of itself.
		caller.ID = "http:client:" + digest(info.Name, info.Version, caller.Header.Get("User-Agent"))
	default:
		caller.ID = "http:bare"
	}
	return caller
}

// sessionCaller keeps the session's id, with which one could answer its questions, out of the store.
func sessionCaller(session string) string { return "http:session:" + digest(session) }

func digest(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return fmt.Sprintf("%x", sum[:16])
}

func sessionName(r *http.Request) string {
	return cmp.Or(r.Header.Get(nameHeader), r.URL.Query().Get("session"))
}

// CheckSessionName says what is wrong with a name that a caller gives to its session.
func CheckSessionName(name string) error {
	if utf8.RuneCountInString(name) > maxNameRunes || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("a session cannot be named %.80q; use one line of at most %d characters", name, maxNameRunes)
	}
	return nil
}
