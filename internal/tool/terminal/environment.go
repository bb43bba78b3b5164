package terminal

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// shortestSecret keeps a value such as "true" from being hunted for in other variables.
const shortestSecret = 12

// environment returns the inherited variables, less credentials, and those that suit a model as reader.
func environment(inherited []string, plan launch) []string {
	if inherited == nil {
		inherited = os.Environ()
	}
	var secrets []string
	for _, variable := range inherited {
		if name, value, _ := strings.Cut(variable, "="); NamesCredential(name) && len(value) >= shortestSecret && !filepath.IsAbs(value) {
			secrets = append(secrets, value)
		}
	}
	env := slices.DeleteFunc(slices.Clone(inherited), func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		return isOurs(name) || NamesCredential(name) || holdsPassword(value) ||
			slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(value, secret) })
	})
	env = append(env, "TERM=dumb", "NO_COLOR=1", "PWD="+plan.dir)
	return append(env, shellVariables(plan.terminal)...)
}

func isOurs(name string) bool {
	// Git's numbered settings often carry a token, and git fails if only some are missing.
	return slices.ContainsFunc([]string{"LLM_", "TABHAND_", "DBUS_", "GIT_CONFIG_COUNT", "GIT_CONFIG_VALUE_"}, func(prefix string) bool {
		return strings.HasPrefix(strings.ToUpper(name), prefix)
	})
}

// NamesCredential reports whether a variable, flag or field of this name is likely to hold one.
func NamesCredential(name string) bool {
	words := strings.FieldsFunc(strings.ToUpper(name), func(r rune) bool { return r < 'A' || r > 'Z' })
	for _, word := range words {
		if slices.Contains([]string{"PAT", "PASS", "AUTH", "AUTHORIZATION", "BEARER", "JWT", "DSN", "CREDS", "WEBHOOK"}, word) || word == "PWD" && len(words) > 1 {
			return true
		}
		for _, ending := range []string{"KEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL", "COOKIE"} {
			if strings.HasSuffix(strings.TrimSuffix(word, "S"), ending) {
				return true
			}
		}
	}
	// These hold the session keys of password managers.
	return name == "BW_SESSION" || strings.HasPrefix(name, "OP_SESSION")
}

func holdsPassword(value string) bool {
	if address, err := url.Parse(value); err == nil && address.User != nil {
		_, has := address.User.Password()
		return has
	}
	return strings.Contains(strings.ToLower(value), "password=")
}
