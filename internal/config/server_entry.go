package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tabhand/tabhand/internal/text/spelling"
)

// mostTimeoutSeconds is the longest timeout of the clients that count in seconds. The others
// count in milliseconds, and a larger number is theirs.
const mostTimeoutSeconds = 3600

// entry is a server as Claude Desktop writes it, with the keys that other clients add.
type entry struct {
	Command     string            `json:"command"`
	Args        []scalar          `json:"args"`
	Env         map[string]scalar `json:"env"`
	Cwd         string            `json:"cwd"`
	URL         string            `json:"url"`
	HTTPURL     string            `json:"httpUrl"`
	ServerURL   string            `json:"serverUrl"`
	Headers     map[string]scalar `json:"headers"`
	Type        string            `json:"type"`
	Transport   string            `json:"transport"`
	Description string            `json:"description"`
	Mode        string            `json:"mode"`
	Prompt      string            `json:"prompt"`
	Timeout     json.Number       `json:"timeout"`
	AutoApprove nameList          `json:"autoApprove"`
	AlwaysAllow nameList          `json:"alwaysAllow"`
	Include     nameList          `json:"includeTools"`
	Exclude     nameList          `json:"excludeTools"`
	Off         nameList          `json:"disabledTools"`
	Disabled    scalar            `json:"disabled"`
	Enabled     scalar            `json:"enabled"`
}

// scalar is text that may be written as a number or a boolean, as in "PORT": 8080.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if bytes.ContainsAny(data[:1], `"{[n`) {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = scalar(data)
	return nil
}

// ParseServer reads one entry. With an error it still returns what it could work out.
func ParseServer(name string, raw json.RawMessage) (Server, error) {
	var given entry
	decodeErr := json.Unmarshal(raw, &given)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](decodeErr); ok {
		decodeErr = fmt.Errorf("%q cannot hold a JSON %s; docs/servers.md shows its form", wrong.Field, wrong.Value)
		if wrong.Field == "" {
			decodeErr = errors.New(`it must have the form {"command": …} or {"url": …}`)
		}
	}
	mode, modeErr := oneOf(setting{`"mode"`, given.Mode}, ServerAgent, ServerTools)
	timeout, timeoutErr := parseTimeout(given.Timeout)
	server := Server{
		Name: name, Command: ExpandTilde(strings.TrimSpace(given.Command)), Env: texts(given.Env), Cwd: ExpandTilde(given.Cwd),
		URL: strings.TrimSpace(cmp.Or(given.URL, given.HTTPURL, given.ServerURL)), Headers: texts(given.Headers),
		SSE:         strings.EqualFold(cmp.Or(given.Type, given.Transport), "sse"),
		Description: strings.TrimSpace(given.Description), Mode: mode, Prompt: given.Prompt, Timeout: timeout,
		AutoApprove: slices.Concat(given.AutoApprove, given.AlwaysAllow), Include: given.Include, Exclude: slices.Concat(given.Exclude, given.Off),
		Disabled: strings.EqualFold(string(given.Disabled), "true") || strings.EqualFold(string(given.Enabled), "false"),
		Ignored:  foreignKeys(raw),
	}
	for _, arg := range given.Args {
		server.Args = append(server.Args, string(arg))
	}
	return server, cmp.Or(decodeErr, checkAddress(server), modeErr, timeoutErr)
}

func checkAddress(server Server) error {
	switch {
	case server.Command != "" && server.URL != "":
		return errors.New(`it has both a "command" and a "url"; remove one`)
	case server.Command != "":
		return nil
	case server.URL == "" && len(server.Ignored) > 0:
		return fmt.Errorf(`it has neither a "command" nor a "url", and there is no key %q. %s`, server.Ignored[0], spelling.Hint(server.Ignored[0], entryKeys()))
	case server.URL == "":
		return errors.New(`it has neither a "command" nor a "url"; give one`)
	}
	if address, err := url.Parse(server.URL); err != nil || address.Host == "" || (address.Scheme != "http" && address.Scheme != "https") {
		return errors.New(`its "url" is not an address that starts with http:// or https://`)
	}
	return nil
}

func parseTimeout(number json.Number) (time.Duration, error) {
	if number == "" {
		return 0, nil
	}
	seconds, err := number.Float64()
	if seconds > mostTimeoutSeconds {
		seconds /= 1000
	}
	if err != nil || seconds < 0 {
		return 0, fmt.Errorf(`"timeout" cannot be %s; give a number of seconds`, number)
	}
	return time.Duration(min(seconds, (24*time.Hour).Seconds()) * float64(time.Second)), nil
}

func texts(values map[string]scalar) map[string]string {
	if len(values) == 0 {
		return nil
	}
	plain := make(map[string]string, len(values))
	for name, value := range values {
		plain[name] = string(value)
	}
	return plain
}

// entryKeys are worked out once, since every start reads every entry.
var entryKeys = sync.OnceValue(func() (keys []string) {
	for field := range reflect.TypeFor[entry]().Fields() {
		keys = append(keys, field.Tag.Get("json"))
	}
	return keys
})

// foreignKeys are passed over, because every client adds keys of its own to an entry.
func foreignKeys(raw json.RawMessage) []string {
	var given map[string]json.RawMessage
	_ = json.Unmarshal(raw, &given) // What is no object has no keys, and is reported when it is decoded.
	known := entryKeys()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(given)), func(key string) bool {
		return slices.ContainsFunc(known, func(name string) bool { return strings.EqualFold(name, key) })
	})
}
