package agent

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/tabhand/tabhand/internal/agent/model"
)

// Journal keeps the conversation beyond the life of the process. It need not understand what it holds.
type Journal interface {
	// Append stores an entry. Entries are numbered from 1. Nothing is done about a reply until it is stored.
	Append(entry json.RawMessage) error
	// Entries returns at most limit of the entries whose number is above after, oldest first.
	Entries(after, limit int) ([]json.RawMessage, error)
	// SaveCheckpoint replaces the checkpoint, wholly or not at all.
	SaveCheckpoint(checkpoint json.RawMessage) error
	// Checkpoint returns what was last saved, or nil.
	Checkpoint() (json.RawMessage, error)
}

// entry is a message with what memory must know of it, or else a summary. Entries are never changed.
type entry struct {
	model.Message
	// Passing marks a user message that is not the person's own words.
	Passing bool `json:"passing,omitempty"`
	// Pinned is what a result adds to the person's words.
	Pinned  string   `json:"pinned,omitempty"`
	Sight   *Sight   `json:"sight,omitempty"`
	Note    *note    `json:"note,omitempty"`
	Summary *summary `json:"summary,omitempty"`

	number int
}

func remark(text string) entry {
	return entry{Message: model.Message{Role: model.User, Text: text}, Passing: true}
}

// personsWords returns what the person said in an entry, if anything.
func (e entry) personsWords() string {
	if e.Role == model.User && !e.Passing {
		return e.Text
	}
	return e.Pinned
}

// scan visits the entries after a number, holding only a few at a time.
func scan(ctx context.Context, journal Journal, after int, visit func(entry)) error {
	const batch = 64
	for ctx.Err() == nil {
		bodies, err := journal.Entries(after, batch)
		if err != nil {
			return fmt.Errorf("cannot read the journal: %w", err)
		}
		for _, body := range bodies {
			after++
			e := entry{number: after}
			if err := json.Unmarshal(body, &e); err != nil {
				return fmt.Errorf("cannot read entry %d of the journal: %w", after, err)
			}
			visit(e)
		}
		if len(bodies) < batch {
			return nil
		}
	}
	return context.Cause(ctx)
}
