package broker

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tabhand/tabhand/internal/config"
)

const (
	// ChainVariable tells a child, and whatever it starts, which tabhands it runs under.
	ChainVariable = "MCP_BROKER_PARENT"
	// ExitSelf is the exit code after CheckParent's error.
	ExitSelf = 78
	// ViaKey holds, in the _meta of a call or of a listed tool, the tabhands that it has come through.
	ViaKey = "tabhand/via"

	maxBrokers  = 8
	unnamedMark = "default:"
)

var errOwnChild = errors.New("tabhand was started as a server of the tabhand with the same home, or with none of its own")

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// identity is the same for every spelling of a home, and gives none of them away.
func identity(home config.Home) string {
	path := filepath.Clean(string(home))
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	host, _ := os.Hostname() // Without one, the path alone must do.
	return digest(host, path)
}

// chainMarks are what a tabhand adds to ChainVariable. A child does not inherit TABHAND_HOME, so the
// second mark keeps a plain `tabhand mcp`, which means this one, from silently being the default home's.
func chainMarks(id string) string {
	if usual, err := config.DefaultHome(); err == nil {
		return id + " " + unnamedMark + identity(usual)
	}
	return id
}

// CheckParent refuses to serve, given the value of ChainVariable, under this same tabhand, or under
// any that could mean itself because the home was not named.
func CheckParent(home config.Home, named bool, parents string) error {
	marks := strings.Fields(parents)
	if len(marks) > 0 && (slices.Contains(marks, identity(home)) || !named && slices.Contains(marks, unnamedMark+identity(home))) {
		return fmt.Errorf("%w; give it another TABHAND_HOME and TABHAND_PORT", errOwnChild)
	}
	return nil
}

// CheckVia refuses a call that this tabhand made itself, and that has come back round other brokers.
func (p *Pool) CheckVia(via []string) error {
	if slices.Contains(via, p.id) {
		return fmt.Errorf("%w, round a loop of brokers, so the call was refused; remove one of the loop's entries from its config.json", ErrSelf)
	}
	if len(via) >= maxBrokers {
		return fmt.Errorf("the call has come through %d brokers, and may go no further; point the first one straight at the server", len(via))
	}
	return nil
}

func (p *Pool) checkEntry(server config.Server) error {
	if address, err := url.Parse(server.URL); err == nil && isLocal(address) {
		if port, err := strconv.Atoi(address.Port()); err == nil && port == p.options.Port {
			return selfError(server)
		}
	}
	return p.CheckVia(server.Via)
}

func selfError(server config.Server) *Error {
	return &Error{
		Server: server.Name, What: "leads back to this same tabhand, and is refused", kinds: []error{ErrSelf},
		Next: "Remove its entry from config.json, or point it at a tabhand with another TABHAND_HOME and TABHAND_PORT",
	}
}

// isLocal reports whether an address can lead to the daemon, which listens on 127.0.0.1 alone.
func isLocal(address *url.URL) bool {
	host := strings.TrimSuffix(strings.ToLower(address.Hostname()), ".")
	ip, _ := netip.ParseAddr(host) // A name gives the zero address, which is neither.
	return ip.Unmap().IsLoopback() || ip.IsUnspecified() || host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// mayBeBroker keeps this tabhand's identity from remote servers that have no use for it.
func (l *link) mayBeBroker() bool {
	info := l.session.InitializeResult().ServerInfo
	return l.http == nil || isLocal(l.http.origin) || info != nil && info.Name == "tabhand"
}

// Via returns the tabhands that a _meta names.
func Via(meta map[string]any) (via []string) {
	listed, _ := meta[ViaKey].([]any)
	for _, item := range listed[:min(len(listed), maxBrokers)] {
		if id, ok := item.(string); ok {
			via = append(via, id)
		}
	}
	return via
}
