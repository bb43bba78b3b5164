package broker

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/text/search"
	"github.com/tabhand/tabhand/internal/tool"
)

const maxNamesRunes = 300

// readPrompt returns the text and the description of the prompt that is the agent's role, if one is.
func (r *reader) readPrompt(ctx context.Context) (text, description string, err error) {
	prompts, err := pages(r, "prompts", func(cursor string) ([]*mcp.Prompt, string, error) {
		page, err := r.session.ListPrompts(ctx, &mcp.ListPromptsParams{Cursor: cursor})
		if err != nil {
			return nil, "", err
		}
		return page.Prompts, page.NextCursor, nil
	})
	if _, refused := refusal(err); err != nil && (!refused || r.server.Prompt == "") {
		return "", "", err
	}
	chosen, err := r.choosePrompt(prompts)
	if chosen == nil {
		return "", "", err
	}
	// The TypeScript SDK wants an object even if every argument is optional, and an empty map is not sent.
	params := &mcp.GetPromptParams{Name: chosen.Name}
	prompt, err := r.session.GetPrompt(ctx, params)
	if _, refused := refusal(err); refused && len(chosen.Arguments) > 0 && chosen.Arguments[0] != nil {
		params.Arguments = map[string]string{chosen.Arguments[0].Name: ""}
		prompt, err = r.session.GetPrompt(ctx, params)
	}
	if err != nil {
		return "", "", err
	}
	var parts []string
	for _, message := range prompt.Messages {
		if message != nil {
			parts = append(parts, describe(message.Content, new([]protocol.Image)))
		}
	}
	r.found.PromptName = chosen.Name
	return strings.TrimSpace(strings.Join(parts, "\n\n")), strings.TrimSpace(chosen.Description), nil
}

// choosePrompt guesses only where it is safe to: of several prompts, most are errands, not roles.
func (r *reader) choosePrompt(prompts []*mcp.Prompt) (*mcp.Prompt, error) {
	usable := slices.DeleteFunc(slices.Clone(prompts), func(prompt *mcp.Prompt) bool {
		return slices.ContainsFunc(prompt.Arguments, func(argument *mcp.PromptArgument) bool { return argument != nil && argument.Required })
	})
	if wanted := r.server.Prompt; wanted != "" {
		if i := slices.IndexFunc(usable, func(prompt *mcp.Prompt) bool { return prompt.Name == wanted }); i >= 0 {
			return usable[i], nil
		}
		return nil, &Error{
			Server: r.server.Name, What: fmt.Sprintf("has no prompt %q that works without arguments (those that do: %s)", wanted, promptNames(usable)),
			Next: `Correct or remove the "prompt" of its entry in config.json`,
		}
	}
	own := search.NewText(r.server.Name + " " + r.found.Title).Words()
	for _, sign := range []string{"system", "role", "persona", "agent", "assistant", "instructions", "default"} {
		for _, prompt := range usable {
			// "system_prompt" and "food_agent" name a role; "system_report" and "create_role" do not.
			name := slices.DeleteFunc(search.NewText(prompt.Name).Words(), func(word string) bool {
				return word == "prompt" || word == "get" || slices.Contains(own, word) && word != sign
			})
			if len(name) > 0 && name[len(name)-1] == sign && (len(name) == 1 || sign != "role" && sign != "default") {
				return prompt, nil
			}
		}
	}
	switch {
	case len(usable) == 1:
		return usable[0], nil
	case len(usable) > 1:
		r.note(`None of its prompts (%s) is named as a role, so none is used. To use one, name it as the entry's "prompt".`, promptNames(usable))
	case len(prompts) > 0:
		r.note("Its prompts (%s) need arguments, so none is used.", promptNames(prompts))
	}
	return nil, nil //nolint:nilnil // A server need not have a role.
}

func promptNames(prompts []*mcp.Prompt) string {
	if len(prompts) == 0 {
		return "none"
	}
	var names []string
	for _, prompt := range prompts {
		names = append(names, prompt.Name)
	}
	return tool.OneLine(strings.Join(names, ", "), maxNamesRunes)
}
