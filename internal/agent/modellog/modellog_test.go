package modellog

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/internal/agent/model"
)

func asItIs(text string) string { return text }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// readRequests rebuilds the texts of each request's messages, as a reader of the log would.
func readRequests(t *testing.T, path string) (requests [][]string, size int) {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	var texts map[int]string
	for text := range strings.Lines(string(content)) {
		var line entry
		must(t, json.Unmarshal([]byte(text), &line))
		switch line.Type {
		case "start":
			texts = map[int]string{}
		case "message":
			texts[line.ID] = line.Text
		case "request":
			var request []string
			for part := range strings.SplitSeq(line.Messages, ",") {
				var from, to int
				_, _ = fmt.Sscanf(part, "%d-%d", &from, &to) // A lone id leaves to at zero.
				for id := from; id <= max(from, to); id++ {
					request = append(request, texts[id])
				}
			}
			requests = append(requests, request)
		}
	}
	return requests, len(content)
}

// converse logs a conversation that grows, and now and then has an earlier message rewritten.
func converse(t *testing.T, log *Log, turns int) (sent [][]string) {
	t.Helper()
	random := rand.New(rand.NewPCG(5, 5))
	var messages []model.Message
	for turn := range turns {
		messages = append(messages, model.Message{Role: model.User, Text: fmt.Sprint(turn, strings.Repeat(" page", 100))})
		if random.IntN(20) == 0 {
			messages[random.IntN(len(messages))].Text = fmt.Sprint("summary ", turn)
		}
		number, err := log.Request(model.Request{System: strings.Repeat("role ", 500), Messages: messages}, asItIs)
		must(t, err)
		var texts []string
		for _, message := range messages {
			texts = append(texts, message.Text)
		}
		sent, messages = append(sent, texts), append(messages, model.Message{Role: model.Assistant, Text: fmt.Sprint("reply ", turn)})
		must(t, log.Reply(number, 0, model.Reply{Message: messages[len(messages)-1]}, nil, asItIs))
	}
	return sent
}

func TestEveryRequestCanBeRebuiltFromALogThatGrowsEvenly(t *testing.T) {
	var sizes []int
	for _, turns := range []int{30, 150} {
		log := New(filepath.Join(t.TempDir(), "task", "model.jsonl"))
		sent := converse(t, log, turns)
		read, size := readRequests(t, log.path)
		if !slices.EqualFunc(sent, read, slices.Equal) {
			t.Fatalf("the log of %d turns gives other requests than were sent", turns)
		}
		sizes = append(sizes, size/turns)
	}
	if sizes[1] > sizes[0]*11/10 {
		t.Errorf("a turn takes %d bytes in a short task and %d in a long one", sizes[0], sizes[1])
	}
}

func TestAFullLogKeepsItsLatestRequestsWhole(t *testing.T) {
	log := New(filepath.Join(t.TempDir(), "model.jsonl"))
	log.maxBytes = 12_000
	sent := converse(t, log, 25)
	older, _ := readRequests(t, earlier(log.path))
	newer, _ := readRequests(t, log.path)
	kept := slices.Concat(older, newer)
	if len(kept) >= len(sent) || !slices.EqualFunc(sent[len(sent)-len(kept):], kept, slices.Equal) {
		t.Errorf("%d of %d requests are kept, or they are not the last", len(kept), len(sent))
	}
}

func TestNoFieldEscapesRedaction(t *testing.T) {
	const secret = "424242"
	hide := func(text string) string { return strings.ReplaceAll(text, secret, "••••") }
	message := model.Message{
		Role: model.Assistant, Text: `a \"` + secret + `": b` + strings.Repeat("é", maxTextBytes), Raw: json.RawMessage(`{"sealed":"NDI0MjQy"}`),
		Calls: []model.Call{{Arguments: json.RawMessage(`{"` + secret + `":` + secret + `}`)}}, Images: []model.Image{{Data: []byte(secret)}},
	}
	for name, first := range map[string]Redactor{"known from the start": hide, "known only later": asItIs} {
		t.Run(name, func(t *testing.T) {
			log := New(filepath.Join(t.TempDir(), "model.jsonl"))
			_, err := log.Request(model.Request{System: secret, Messages: []model.Message{message}, Tools: []model.Tool{{Description: secret}}}, first)
			must(t, errors.Join(err, log.Reply(1, 0, model.Reply{Message: message, Reasoning: secret}, nil, first), log.Reply(1, 0, model.Reply{}, errors.New(secret), first)))
			if first(secret) == secret {
				must(t, Scrub(log.path, hide))
			}
			content, err := os.ReadFile(log.path)
			must(t, err)
			_, size := readRequests(t, log.path)
			if text := string(content); strings.Contains(text, secret) || strings.Contains(text, "NDI0MjQy") || strings.Count(text, "••••") != 7 || size > maxTextBytes+2000 {
				t.Errorf("%d bytes: %s", size, strings.ReplaceAll(text, "é", ""))
			}
		})
	}
}
