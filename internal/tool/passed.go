package tool

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// maxNameBytes is the longest name of a tool that every client and provider accepts.
const maxNameBytes = 64

// notAgent goes before the name of a server's tool that would read as an agent's.
const notAgent = "mcp_"

// MayBePassed reports whether PassedNames could give a name to a tool of the server with that slug.
func MayBePassed(name, slug string) bool {
	return strings.HasPrefix(name, slug+"_") && !IsAgent(name) || IsAgent(slug+"_") && strings.HasPrefix(name, notAgent+slug+"_")
}

// PassedNames returns the names, NAME_TOOL, under which callers know one server's tools. slugs are
// all the servers'. A name that is too long, or that could be another tool's, ends in a digest. No
// name depends on what other servers list, so none changes when they do.
func PassedNames(slug string, own, slugs []string) []string {
	names, uses := make([]string, len(own)), map[string]int{}
	for i, tool := range own {
		names[i] = slug + "_" + strings.Map(fitRune, tool)
		uses[names[i]]++
	}
	for i, name := range names {
		ofAnother := slices.ContainsFunc(slugs, func(other string) bool { return len(other) > len(slug) && strings.HasPrefix(name, other+"_") })
		ofASibling := uses[name] > 1 && name != slug+"_"+own[i]
		if IsAgent(name) {
			name = notAgent + name
		} else if !ofAnother && !ofASibling && !isBuiltIn(name) && len(name) <= maxNameBytes {
			continue
		}
		sum := sha256.Sum256([]byte(slug + "\x00" + own[i]))
		tail := fmt.Sprintf("_%x", sum[:4])
		names[i] = name[:min(len(name), maxNameBytes-len(tail))] + tail
	}
	return names
}

func fitRune(r rune) rune {
	if r == '-' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' {
		return r
	}
	return '_'
}
