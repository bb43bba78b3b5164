package broker

import (
	"cmp"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/tool/terminal"
)

const (
	hidden = "[hidden]"
	// A value counts as a secret from shortestNamed bytes if its name says so, and else from shortestUnnamed.
	// Hiding shorter ones, such as "1" or "production", would garble the text around them.
	shortestNamed, shortestUnnamed = 4, 12
)

// secrets are an entry's values that must not be shown or stored, the longest first.
type secrets []string

func secretsOf(server config.Server) (s secrets) {
	for name, value := range server.Env {
		s.add(name, value)
	}
	for name, value := range server.Headers {
		s.addHeader(name, value)
	}
	s.addAddress(server.URL)
	previous := ""
	for _, arg := range server.Args {
		flag, value, joined := strings.Cut(arg, "=")
		if joined && terminal.NamesCredential(flag) {
			s.add(flag, value)
		} else if name, value, ok := strings.Cut(arg, ":"); ok && terminal.NamesCredential(name) {
			s.addHeader(name, value)
		} else if strings.HasPrefix(previous, "-") && !strings.HasPrefix(arg, "-") && terminal.NamesCredential(previous) {
			s.add(previous, arg)
		}
		s.addAddress(arg)
		s.addAddress(value)
		previous = arg
	}
	slices.SortFunc(s, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(s)
}

// credentialsOf is secretsOf without the variables that count only because they are long.
func credentialsOf(server config.Server) secrets {
	server.Env = maps.Clone(server.Env)
	maps.DeleteFunc(server.Env, func(name, value string) bool {
		return !terminal.NamesCredential(name) && !strings.Contains(value, "://")
	})
	return secretsOf(server)
}

func (s *secrets) add(name, value string) {
	value = strings.TrimSpace(value)
	named := terminal.NamesCredential(name)
	if named && len(value) >= shortestNamed && value != "true" && value != "false" || len(value) >= shortestUnnamed && !filepath.IsAbs(value) {
		*s = append(*s, value, url.QueryEscape(value))
	}
	s.addAddress(value)
}

func (s *secrets) addHeader(name, value string) {
	if strings.EqualFold(name, "Accept") || strings.EqualFold(name, "Content-Type") {
		return
	}
	s.add(name, value)
	if _, token, ok := strings.Cut(strings.TrimSpace(value), " "); ok { // After "Bearer".
		s.add(name, token)
	}
}

func (s *secrets) addAddress(text string) {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" {
		return
	}
	if password, has := address.User.Password(); has {
		s.add("password", password)
	}
	for name, values := range address.Query() {
		for _, value := range values {
			s.add(name, value)
		}
	}
}

func (s secrets) hide(text string) string {
	for _, secret := range s {
		text = strings.ReplaceAll(text, secret, hidden)
	}
	return text
}

// hideIn hides the secrets in every text of a decoded JSON value.
func (s secrets) hideIn(value any) any {
	switch value := value.(type) {
	case string:
		return s.hide(value)
	case []any:
		for i, item := range value {
			value[i] = s.hideIn(item)
		}
	case map[string]any:
		for key, item := range value {
			value[key] = s.hideIn(item)
		}
	}
	return value
}
