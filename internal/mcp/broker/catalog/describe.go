package catalog

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/mcp/broker"
	"github.com/tabhand/tabhand/internal/tool"
)

const (
	agentLead = "Does a task: "
	// mostSaidWeight keeps what a server says of itself to about 45 tokens, so that ten servers stay under 1,000.
	mostSaidWeight = 180
	// mostWrittenWeight is for the description that the person wrote, and chose to pay for.
	mostWrittenWeight = 1000
)

// describe says what a server's agent is for.
func (c Catalog) describe(server config.Server) string {
	if server.Description != "" {
		return clip(server.Description, mostWrittenWeight)
	}
	if said := broker.RememberedDescription(c.home, server); said != "" {
		return agentLead + clip(said, mostSaidWeight)
	}
	return "Does a task with the tools of the MCP server " + clip(server.Name, mostSaidWeight) + "."
}

// clip makes one line of a text and cuts it, after a word if it can, by about what it costs in quarters of a token.
func clip(text string, most int) string {
	text = tool.OneLine(text, most+1)
	weight := 0
	for at, r := range text {
		switch {
		case r >= utf8.RuneSelf:
			weight += 3*utf8.RuneLen(r) - 4
		case r == ' ' || unicode.IsLower(r):
			weight++
		default:
			weight += 3
		}
		if weight > most {
			if space := strings.LastIndexByte(text[:at], ' '); space > at*3/4 {
				at = space
			}
			return text[:at] + "…"
		}
	}
	return text
}
