package tool

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/text/spelling"
)

// Set is a group of tools that are turned on together.
type Set string

// The sets.
const (
	TaskSet     Set = "tasks"
	BrowserSet  Set = "browser"
	FileSet     Set = "files"
	TerminalSet Set = "terminal"
	DocumentSet Set = "documents"
	// ServerSet holds the tools of the servers in config.json, which All does not list.
	ServerSet Set = "servers"
)

// Policy says which tools some settings turn on. The zero Policy allows none.
type Policy struct {
	allowed, denied map[string]bool
}

// PolicyOf reads the lists of tools. Even with an error, the policy denies all that it could make out.
func PolicyOf(settings config.Settings) (Policy, error) {
	known := map[string][]string{}
	for _, tool := range definitions() {
		for _, name := range []string{tool.Name, string(tool.Set), "all"} {
			known[name] = append(known[name], tool.Name)
		}
	}
	known["all"] = append(known["all"], string(ServerSet))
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
	for _, name := range settings.Tools {
		if name, denies := strings.CutPrefix(name, "-"); denies {
			mark(policy.denied, "TABHAND_TOOLS", name)
		} else {
			mark(policy.allowed, "TABHAND_TOOLS", name)
		}
	}
	for _, name := range settings.DenyTools {
		mark(policy.denied, "TABHAND_DENY_TOOLS", strings.TrimPrefix(name, "-"))
	}
	// A misspelt denial must not leave a tool on.
	if err != nil || len(policy.allowed) == 0 {
		clear(policy.allowed)
		mark(policy.allowed, "", string(TaskSet))
		mark(policy.allowed, "", string(BrowserSet))
	}
	// Adding a server is already a choice to use it, so it comes with the tasks unless the list picks among servers.
	hasTasks := !slices.ContainsFunc(known[string(TaskSet)], func(name string) bool { return !policy.allowed[name] })
	picksServers := slices.ContainsFunc(slices.Collect(maps.Keys(policy.allowed)), func(name string) bool { return !slices.Contains(known["all"], name) })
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

// Enabled returns the tools that are on. With an error they are the default ones. confined says whether
// commands are, and is asked only if one of their tools is on.
func Enabled(settings config.Settings, confined func() bool) ([]Tool, error) {
	policy, err := PolicyOf(settings)
	isOff := func(tool Tool) bool { return !policy.Allows(tool.Name) }
	enabled := slices.DeleteFunc(All(), isOff)
	if slices.ContainsFunc(enabled, func(tool Tool) bool { return tool.Set == TerminalSet }) && confined() {
		enabled = slices.DeleteFunc(catalogue(true), isOff)
	}
	return enabled, err
}

// NeedsApproval reports whether a call, whose arguments fit the schema, must wait for the person.
func (t Tool) NeedsApproval(args json.RawMessage, approvals config.Approvals) bool {
	commands := t.Set == TerminalSet && t.Name != "terminal_kill" && !t.OnlyLooks(args)
	return approvals.CoversActions() && (commands || t.Name == "file_delete")
}

// OnlyLooks reports whether a call is of terminal_session, and neither runs nor types anything.
func (t Tool) OnlyLooks(args json.RawMessage) bool {
	var given struct{ Action, Command, Input string }
	return t.Name == "terminal_session" && json.Unmarshal(args, &given) == nil && given.Command == "" && given.Input == "" && given.Action != "send"
}

// NeedsDaemon reports whether a call of a file, terminal or document tool cannot run in the client's process.
// Where commands need approval, the sessions that they start are in the daemon.
func (t Tool) NeedsDaemon(args json.RawMessage, approvals config.Approvals) bool {
	return t.Set == TerminalSet && approvals.CoversActions() || t.NeedsApproval(args, approvals) || t.NeedsBrowser(args)
}

// NeedsBrowser reports whether a call reads a document from the web.
func (t Tool) NeedsBrowser(args json.RawMessage) bool {
	var given struct{ Path, URI string }
	if t.Set != DocumentSet || json.Unmarshal(args, &given) != nil {
		return false
	}
	return slices.ContainsFunc([]string{given.Path, given.URI}, func(place string) bool {
		scheme, _, found := strings.Cut(strings.ToLower(strings.TrimSpace(place)), ":")
		return found && (scheme == "http" || scheme == "https")
	})
}
