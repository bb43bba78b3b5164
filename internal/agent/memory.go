package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tabhand/tabhand/internal/agent/model"
)

// imageTokens is about what providers charge for a screenshot.
const imageTokens = 1500

// episode is one step: a reply, the results of its calls, and what the model was told next.
// Compression takes episodes whole, so no call is parted from its result.
type episode struct {
	step    int
	entries []entry
}

// summary is an inner node of the tree. It stands for a run of steps.
type summary struct {
	First int `json:"first"`
	Last  int `json:"last"`
	// Level counts the summaries between this one and its deepest step, itself included.
	Level int    `json:"level"`
	Text  string `json:"text"`
}

// checkpoint is the outcome of all compressions so far. With the entries after Folded it gives the prompt.
type checkpoint struct {
	// Folded is the last entry that Roots stand for.
	Folded int `json:"folded"`
	// Roots are the summaries that no other summary holds, oldest first.
	Roots []summary `json:"roots,omitempty"`
	// Said and Notes are the person's words and the notes, as of Folded.
	Said  []string `json:"said,omitempty"`
	Notes notes    `json:"notes,omitempty"`
	// Outdated lists the entries that show only the lasting part of their sight.
	Outdated []int `json:"outdated,omitempty"`
	// Imageless is the last entry whose images are left out.
	Imageless int `json:"imageless,omitempty"`
	// Cut gives the tokens to which an entry's text is shortened.
	Cut map[int]int `json:"cut,omitempty"`
}

// memory is the top of the tree, which is all that the process holds. The rest is in the journal.
type memory struct {
	checkpoint
	journal  Journal
	episodes []episode
	// written is the number of the journal's last entry.
	written int
}

func loadMemory(ctx context.Context, journal Journal) (*memory, error) {
	m := &memory{journal: journal}
	saved, err := journal.Checkpoint()
	if err == nil && saved != nil {
		err = json.Unmarshal(saved, &m.checkpoint)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the task's memory: %w", err)
	}
	m.written = m.Folded
	return m, scan(ctx, journal, m.Folded, m.take)
}

// add journals an entry, and holds it just as a later Run would read it.
func (m *memory) add(e entry) error {
	stored := entry{number: m.written + 1}
	body, err := json.Marshal(e)
	if err == nil {
		err = json.Unmarshal(body, &stored)
	}
	if err == nil {
		err = m.journal.Append(body)
	}
	if err != nil {
		return fmt.Errorf("cannot write the journal: %w", err)
	}
	m.take(stored)
	return nil
}

func (m *memory) take(e entry) {
	m.written = e.number
	if e.Summary != nil {
		return
	}
	if len(m.episodes) == 0 || e.Role == model.Assistant && m.latest().hasReply() {
		m.episodes = append(m.episodes, episode{step: m.steps() + 1})
	}
	last := &m.episodes[len(m.episodes)-1]
	last.entries = append(last.entries, e)
}

func (m *memory) save() error {
	body, err := json.Marshal(m.checkpoint)
	if err == nil {
		err = m.journal.SaveCheckpoint(body)
	}
	if err != nil {
		return fmt.Errorf("cannot write the journal: %w", err)
	}
	return nil
}

// latest returns the last episode, or an empty one.
func (m *memory) latest() episode {
	if len(m.episodes) == 0 {
		return episode{}
	}
	return m.episodes[len(m.episodes)-1]
}

// steps is the number of the last step.
func (m *memory) steps() int {
	if len(m.episodes) == 0 && len(m.Roots) > 0 {
		return m.Roots[len(m.Roots)-1].Last
	}
	return m.latest().step
}

func (e episode) hasReply() bool {
	return slices.ContainsFunc(e.entries, func(e entry) bool { return e.Role == model.Assistant })
}

func entriesOf(episodes []episode) []entry {
	var all []entry
	for _, episode := range episodes {
		all = append(all, episode.entries...)
	}
	return all
}

// messages is what follows the brief in a request. Between compressions it only grows at its end.
func (m *memory) messages() []model.Message {
	var all []model.Message
	if len(m.Said) > 0 {
		all = append(all, model.Message{Role: model.User, Text: "What the person has said since, oldest first:\n\n" + strings.Join(m.Said, "\n\n")})
	}
	if len(m.Roots) > 0 {
		// Summaries are made of what strangers wrote, so they return as a tool's result: as a user's
		// message they would speak with the person's voice. Mistral takes ids of nine letters or digits only.
		call := model.Call{ID: "memory000", Name: recallName, Arguments: json.RawMessage(`{"query":"earlier steps"}`)}
		all = append(all,
			model.Message{Role: model.Assistant, Calls: []model.Call{call}},
			model.Message{Role: model.ToolResult, CallID: call.ID, Text: untrusted(m.overview(m.Notes))})
	}
	for _, episode := range m.episodes {
		for _, e := range episode.entries {
			all = append(all, m.shown(e, episode.step))
		}
	}
	return all
}

func (m *memory) overview(kept notes) string {
	var parts []string
	for _, root := range m.Roots {
		parts = append(parts, root.String())
	}
	if len(kept) > 0 {
		parts = append(parts, "Notes:\n"+kept.String())
	}
	return strings.Join(parts, "\n\n")
}

func (s summary) String() string {
	return fmt.Sprintf("Summary of steps %d-%d:\n%s", s.First, s.Last, s.Text)
}

// shown is an entry as the model sees it.
func (m *memory) shown(e entry, step int) model.Message {
	message := e.Message
	if slices.Contains(m.Outdated, e.number) {
		message.Text = strings.TrimSpace(fmt.Sprintf("%s\n[An outdated view is left out. recall \"step %d\" has it.]", e.Sight.Lasting, step))
	} else if tokens, cut := m.Cut[e.number]; cut {
		message.Text = fmt.Sprintf("%s\n[Too long, so its middle is left out. recall \"step %d\" has it all.]", shorten(e.Text, tokens), step)
	}
	if len(e.Images) > 0 && e.number <= m.Imageless {
		message.Text, message.Images = message.Text+"\n[An image is left out.]", nil
	}
	return message
}

// tokens is the size that max_token_size limits: the summaries and the episodes.
func (m *memory) tokens() int { return summaryTokens(m.Roots) + m.tokensOf(m.episodes) }

func summaryTokens(summaries []summary) (sum int) {
	for _, s := range summaries {
		sum += Tokens(s.Text)
	}
	return sum
}

func (m *memory) tokensOf(episodes []episode) (sum int) {
	for _, episode := range episodes {
		for _, e := range episode.entries {
			if e.personsWords() == "" {
				sum += messageTokens(m.shown(e, episode.step))
			}
		}
	}
	return sum
}

func messageTokens(message model.Message) int {
	// Raw repeats the text and the calls, beside reasoning that is often encrypted.
	const rawBytesPerToken = 8
	sum := Tokens(message.Text) + len(message.Images)*imageTokens + len(message.Raw)/rawBytesPerToken
	for _, call := range message.Calls {
		sum += Tokens(call.Name) + Tokens(string(call.Arguments))
	}
	return sum
}

// RequestTokens estimates the size of a request's prompt.
func RequestTokens(request model.Request) int {
	sum := Tokens(request.System)
	for _, tool := range request.Tools {
		sum += Tokens(tool.Name) + Tokens(tool.Description) + Tokens(string(tool.Schema))
	}
	for _, message := range request.Messages {
		sum += messageTokens(message)
	}
	return sum
}
