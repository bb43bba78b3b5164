package tool

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/internal/config"
)

func TestPassedNamesAreFitAndDistinct(t *testing.T) {
	slugs := []string{"a", "a_b", "browser", "agent", "call", "find"}
	own := []string{"c", "b_c", "b.c", "navigate", "tool", "tools", "点餐", "查询", strings.Repeat("x", 70) + "1", strings.Repeat("x", 70) + "2"}
	fit, seen := regexp.MustCompile(`^[\w-]{1,64}$`), map[string]bool{}
	for _, slug := range slugs {
		for _, name := range PassedNames(slug, own, slugs) {
			if seen[name] || !fit.MatchString(name) || isBuiltIn(name) || IsAgent(name) || !MayBePassed(name, slug) {
				t.Errorf("%s has a tool named %q", slug, name)
			}
			seen[name] = true
		}
	}
	if !seen["a_c"] || !seen["a_b_c"] {
		t.Error("a fit name was changed")
	}
}

func TestTheListsOfToolsCoverServers(t *testing.T) {
	servers := config.Servers{{Slug: "Food"}, {Slug: "git"}}
	offered := slices.Concat([]Tool{Agent(servers[0], ""), {Name: "git_push", Set: ServerSet, Server: "git"}}, Finders())
	for list, want := range map[string]string{
		"":                    "agent_Food git_push find_tools call_tool",
		"all,-git_push":       "agent_Food find_tools call_tool",
		"-servers":            "",
		"browser":             "",
		"tasks,browser":       "agent_Food git_push find_tools call_tool",
		"tasks,-git_push":     "agent_Food find_tools call_tool",
		"tasks,-servers":      "",
		"tasks,find_tools":    "find_tools",
		"tasks,git_push":      "git_push",
		"tasks,food":          "agent_Food",
		"git,find_tools":      "git_push find_tools",
		"servers,-agent_food": "git_push find_tools call_tool",
		"-agent_fod":          "",
	} {
		settings := config.Settings{Tools: strings.FieldsFunc(list, func(r rune) bool { return r == ',' }), Servers: servers.Slugs()}
		var on []string
		for _, tool := range offered {
			if Check(settings, tool) == nil {
				on = append(on, tool.Name)
			}
		}
		if got := strings.Join(on, " "); got != want {
			t.Errorf("%q turns on %q, want %q", list, got, want)
		}
	}
	left := Permitted(config.Settings{DenyTools: []string{"food", "git_force_push"}, Servers: servers.Slugs()}, servers)
	if len(left) != 1 || left[0].Allows("Force.push") || !left[0].Allows("push") {
		t.Errorf("the denials leave %+v", left)
	}
}
