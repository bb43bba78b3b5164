package tool

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/text/spelling"
)

// Policy says which tools some settings turn on. The zero Policy allows none.
type Policy struct {
	allowed, denied map[string]bool
}

// PolicyOf reads the lists of tools. Even with an error, the policy denies all that it could make out.
func PolicyOf(settings config.Settings) (Policy, error) {
	known := map[string][]string{"all": {string(ServerSet)}}
	for _, tool := range registry {
		known[tool.Name], known[string(tool.Set)] = []string{tool.Name}, append(known[string(tool.Set)], tool.Name)
		if slices.Contains(inAll, tool.Set) {
			known["all"] = append(known["all"], tool.Name)
		}
	}
	for _, name := range []string{string(ServerSet), FindTools, CallTool} {
		known[name] = []string{name}
	}
	policy := Policy{allowed: map[string]bool{}, denied: map[string]bool{}}
	var err error
	mark := func(marks map[string]bool, variable, name string) {
		word := strings.ToLower(strings.TrimSpace(name))
		members, ok := known[word]
		if member, ofServer := serverMember(word, settings.Servers); !ok && ofServer {
			members = []string{member}
		} else if !ok {
			err = fmt.Errorf("%s names %.60q, which is no tool or set. %s", variable, name, spelling.Hint(name, slices.Sorted(maps.Keys(known))))
		}
		for _, member := range members {
			marks[member] = true
		}
	}
	deny := func(variable, name string) {
		mark(policy.denied, variable, name)
		// A denial of all reaches even the sets that all does not turn on.
		if strings.EqualFold(strings.TrimSpace(name), "all") {
			for _, tool := range registry {
				policy.denied[tool.Name] = true
			}
		}
	}
	for _, name := range settings.Tools {
		if name, denies := strings.CutPrefix(name, "-"); denies {
			deny("TABHAND_TOOLS", name)
		} else {
			mark(policy.allowed, "TABHAND_TOOLS", name)
		}
	}
	for _, name := range settings.DenyTools {
		deny("TABHAND_DENY_TOOLS", strings.TrimPrefix(name, "-"))
	}
	// A misspelt denial must not leave a tool on.
	if err != nil || len(policy.allowed) == 0 {
		clear(policy.allowed)
		for _, name := range slices.Concat(known[string(TaskSet)], known[string(BrowserSet)]) {
			policy.allowed[name] = true
		}
	}
	// Adding a server is already a choice to use it, so it comes with the tasks unless the list picks among servers.
	hasTasks := !slices.ContainsFunc(known[string(TaskSet)], func(name string) bool { return !policy.allowed[name] })
	picksServers := slices.ContainsFunc(slices.Collect(maps.Keys(policy.allowed)), func(name string) bool {
		_, own := Named(name)
		return !own && name != string(ServerSet)
	})
	if hasTasks && !picksServers {
		policy.allowed[string(ServerSet)] = true
	}
	return policy, err
}

// Allows reports whether a tool is on.
func (p Policy) Allows(name string) bool { return p.allowed[name] && !p.denied[name] }

// Denies reports whether a tool is forbidden, and not merely left out.
func (p Policy) Denies(name string) bool { return p.denied[name] }

// Check says why a tool is off under some settings, if it is.
func Check(settings config.Settings, tool Tool) error {
	p, err := PolicyOf(settings)
	switch {
	case err != nil:
		return fmt.Errorf("%s was not run: %w", tool.Name, err)
	case p.forbids(tool):
		return fmt.Errorf("%s was not run, because tabhand's settings deny it; do not try to do its work another way", tool.Name)
	case !p.Offers(tool):
		return fmt.Errorf("%s was not run, because it is off; the person can add %q to TABHAND_TOOLS, or to \"tools\" in config.json", tool.Name, tool.Set)
	}
	return nil
}

// Enabled returns the tools that are on. With an error they are the default ones.
func Enabled(settings config.Settings) ([]Tool, error) {
	policy, err := PolicyOf(settings)
	return slices.DeleteFunc(All(), func(tool Tool) bool { return !policy.Allows(tool.Name) }), err
}
