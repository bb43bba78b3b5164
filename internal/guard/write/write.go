// Package write tells the requests that may change something from those that only read, and
// describes them. It is pure, and its cost is linear in the request.
package write

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/text/plaintext"
)

// Finding is what a request is taken for. A read's is the zero Finding.
type Finding struct {
	IsWrite bool
	Kind    protocol.WriteKind
	Risk    protocol.Risk
	// SignIn means that the write signs in and does nothing else.
	SignIn bool
}

var (
	reading = regexp.MustCompile(`/(search|suggest|list|filter|query|collect|heartbeat|analytics/events)$|^\{"type":"ping"\}$|"query":"query |"method":"(list|get)`)
	numbers = regexp.MustCompile(`/\d+\b`)
)

// Words is the list for protocol.WriteRules.
func Words() []string { return []string{"delete", "remove", "trash", "unsubscribe"} }

// Classify judges a request. What is unknown is a write.
func Classify(out protocol.Outgoing) Finding {
	address, err := url.Parse(out.URL)
	if err != nil {
		address = &url.URL{}
	}
	deletes := func(word string) bool {
		return strings.HasSuffix(address.Path, "/"+word) || address.Query().Get("action") == word
	}
	acts := slices.ContainsFunc(Words(), deletes)
	if !acts && (out.Method == "GET" || out.Method == "HEAD" || out.Method == "OPTIONS" || reading.MatchString(address.Path) || reading.MatchString(out.Body)) {
		return Finding{}
	}
	found := Finding{IsWrite: true, Kind: protocol.WriteKind{Method: out.Method, Path: numbers.ReplaceAllString(address.Path, "/*")}}
	if acts || out.Method == "DELETE" {
		found.Risk = protocol.RiskDelete
	}
	return found
}

// Values gives what would be sent, in plain form for a person.
func Values(out protocol.Outgoing) []protocol.Argument {
	if out.Body == "" {
		return nil
	}
	return []protocol.Argument{{Name: "body", Value: plaintext.Shorten(plaintext.Printable(out.Body), 2000)}}
}

// ReceiptURL gives an address without its user, query and fragment.
func ReceiptURL(raw string) string {
	address, err := url.Parse(raw)
	if err != nil {
		return ""
	}
	return plaintext.Shorten(address.Scheme+"://"+address.Host+address.EscapedPath(), 300)
}
