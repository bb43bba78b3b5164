// Package modellog writes a task's requests to its model, and the replies, as JSON Lines. Each message,
// system prompt and set of tools is written once, and requests name them by id, so that the log grows
// with the conversation and not with its square.
package modellog

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tabhand/tabhand/internal/agent/model"
)

// maxFileBytes is the size at which the log starts a new file. One earlier file is kept.
const maxFileBytes = 10 << 20

// Log is one stretch of a task's log. It is not safe for concurrent use.
type Log struct {
	path string
	// ids holds, by hash, what the present file has been given in this stretch.
	ids      map[[sha256.Size]byte]int
	requests int
	maxBytes int64
}

// New returns a log that appends to path. The file is made, owner-only, on the first entry.
func New(path string) *Log { return &Log{path: path, maxBytes: maxFileBytes} }

// entry is a line of the log. Type says which of the other fields it has.
type entry struct {
	Type string `json:"type"`
	At   string `json:"at,omitempty"`
	ID   int    `json:"id,omitempty"`

	Request  int    `json:"request,omitempty"`
	System   int    `json:"system,omitempty"`
	Toolset  int    `json:"toolset,omitempty"`
	Messages string `json:"messages,omitempty"`
	Message  int    `json:"message,omitempty"`

	Role    model.Role `json:"role,omitempty"`
	Text    string     `json:"text,omitempty"`
	Calls   []call     `json:"calls,omitempty"`
	CallID  string     `json:"call_id,omitempty"`
	IsError bool       `json:"is_error,omitempty"`
	Images  []string   `json:"images,omitempty"`
	Tools   []tool     `json:"tools,omitempty"`

	Millis    int64        `json:"millis,omitempty"`
	Usage     *model.Usage `json:"usage,omitempty"`
	Reasoning string       `json:"reasoning,omitempty"`
	Truncated bool         `json:"truncated,omitempty"`
}

type call struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Arguments is text, so that a secret that the model wrote as a number or as a key is redacted too.
	Arguments string `json:"arguments"`
}

type tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema"`
}

// messageEntry leaves out pictures, and the provider's own form of the message, whose sealed parts
// cannot be redacted and whose open parts repeat the rest.
func messageEntry(message model.Message) entry {
	line := entry{Type: "message", Role: message.Role, Text: message.Text, CallID: message.CallID, IsError: message.IsError}
	for _, one := range message.Calls {
		line.Calls = append(line.Calls, call{one.ID, one.Name, string(one.Arguments)})
	}
	for _, image := range message.Images {
		line.Images = append(line.Images, fmt.Sprintf("%s, %d bytes", image.Type, len(image.Data)))
	}
	return line
}

// Request logs a request, and returns its number.
func (l *Log) Request(request model.Request, redact Redactor) (int, error) {
	var lines []entry
	if info, err := os.Stat(l.path); err != nil {
		l.ids = nil
	} else if info.Size() >= l.maxBytes {
		if err := os.Rename(l.path, earlier(l.path)); err != nil {
			return 0, err
		}
		l.ids = nil
	}
	if l.ids == nil {
		l.ids, lines = map[[sha256.Size]byte]int{}, []entry{{Type: "start", At: now()}}
	}
	l.requests++
	line := entry{Type: "request", At: now(), Request: l.requests, System: l.once(&lines, entry{Type: "system", Text: request.System})}
	if len(request.Tools) > 0 {
		set := entry{Type: "toolset"}
		for _, one := range request.Tools {
			set.Tools = append(set.Tools, tool(one))
		}
		line.Toolset = l.once(&lines, set)
	}
	ids := make([]int, len(request.Messages))
	for i, message := range request.Messages {
		ids[i] = l.once(&lines, messageEntry(message))
	}
	line.Messages = ranges(ids)
	return l.requests, l.write(append(lines, line), redact)
}

// Reply logs how a request ended: with a reply, or else with failure.
func (l *Log) Reply(request int, took time.Duration, reply model.Reply, failure error, redact Redactor) error {
	var lines []entry
	line := entry{Type: "reply", At: now(), Request: request, Millis: took.Milliseconds()}
	switch {
	case l.ids == nil: // Its request could not be written.
		return nil
	case failure != nil:
		line.Type, line.Text = "error", failure.Error()
	default:
		line.Message = l.once(&lines, messageEntry(reply.Message))
		line.Usage, line.Reasoning, line.Truncated = &reply.Usage, reply.Reasoning, reply.Truncated
	}
	return l.write(append(lines, line), redact)
}

// once returns the id of a line, which it adds to lines if it is new.
func (l *Log) once(lines *[]entry, line entry) int {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(line) // What cannot be encoded fails when it is written.
	key := [sha256.Size]byte(hash.Sum(nil))
	if l.ids[key] == 0 {
		line.ID = len(l.ids) + 1
		l.ids[key], *lines = line.ID, append(*lines, line)
	}
	return l.ids[key]
}

func (l *Log) write(lines []entry, redact Redactor) (err error) {
	defer func() {
		if err != nil {
			l.ids = nil // No later request may name what was lost.
		}
	}()
	var text []byte
	for _, line := range lines {
		encoded, err := json.Marshal(line)
		if err != nil {
			return err
		}
		text = append(append(text, redactValues(encoded, redact)...), '\n')
	}
	if err := os.MkdirAll(filepath.Dir(l.path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	return errors.Join(err, file.Close())
}

// ranges writes ids as "3-7,12".
func ranges(ids []int) string {
	var parts []string
	for from := 0; from < len(ids); {
		to := from
		for to+1 < len(ids) && ids[to+1] == ids[to]+1 {
			to++
		}
		part := strconv.Itoa(ids[from])
		if to > from {
			part += "-" + strconv.Itoa(ids[to])
		}
		parts, from = append(parts, part), to+1
	}
	return strings.Join(parts, ",")
}

func earlier(path string) string { return strings.TrimSuffix(path, ".jsonl") + ".earlier.jsonl" }

func now() string { return time.Now().Format("2006-01-02T15:04:05.000Z07:00") }
