package e2e

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
)

const numberedForms = 3

// formStyle is one of the ways in which sites take a form.
type formStyle struct {
	name, attributes string
	redirects        bool
}

func formStyles() []formStyle {
	return []formStyle{
		{name: "post", attributes: `method="post"`},
		{name: "redirect", attributes: `method="post"`, redirects: true},
		{name: "get", attributes: `method="get"`},
		{name: "fetch", attributes: `onsubmit="fetch('/send', {method: 'POST', body: new URLSearchParams(new FormData(this))})
			.then(() => { said.textContent = 'Received ' + n.value; n.value = '' }); return false"`},
	}
}

// numberSite takes numbered forms at /send. Each answer holds the form again, empty.
func numberSite(t *testing.T, style formStyle) *harness.Site {
	page := func(said string) string {
		return `<p id="said">` + html.EscapeString(said) + `</p><form action="/send" ` + style.attributes + `><label>Number <input id="n" name="n"></label><button>Send</button></form>`
	}
	site := harness.NewSite(t, harness.Pages{"/form": page("Welcome"), "/thanks": page("Received")})
	site.Handle("/send", func(w http.ResponseWriter, r *http.Request) {
		if style.redirects {
			http.Redirect(w, r, "/thanks", http.StatusSeeOther)
			return
		}
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, `<!doctype html><link rel="icon" href="data:,">`+page("Received"))
	})
	return site
}

// arrivals returns the numbers that the site has received, in order.
func arrivals(site *harness.Site) (numbers []string) {
	for _, request := range site.Requests("/send") {
		numbers = append(numbers, request.Form.Get("n"))
	}
	return numbers
}

// numberList sends each form. Chained, it opens the first and uses the one in each answer.
func numberList(site *harness.Site, chained bool) (steps []harness.Step) {
	for n := 1; n <= numberedForms; n++ {
		if n == 1 || !chained {
			steps = append(steps, harness.Step{"do": "navigate", "url": site.URL("/form")})
		}
		steps = append(steps, actType("Number", strconv.Itoa(n)), actClick("Send"), harness.Step{"do": "wait", "text": "Received"})
	}
	return steps
}

// trustingModel sends each form and believes all that it is told: it tries again after a failure, and
// never after a step that may have happened. So a form that arrives twice, or not at all, is tabhand's doing.
type trustingModel struct {
	mu   sync.Mutex
	site *harness.Site
	// mayFinish holds back the task's end.
	mayFinish    <-chan struct{}
	judged       map[string]bool
	sent, unsure []string
}

func (m *trustingModel) begin(site *harness.Site, mayFinish <-chan struct{}) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.site, m.mayFinish, m.judged, m.sent, m.unsure = site, mayFinish, map[string]bool{}, nil, nil
}

func (m *trustingModel) beliefs() (sent, unsure []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.sent), slices.Clone(m.unsure)
}

func (m *trustingModel) answer(turn modeltest.Turn) modeltest.Answer {
	if len(turn.Tools) == 0 {
		return modeltest.Say("Some forms were dealt with.")
	}
	var call modeltest.ToolCall
	var result, since string
	for _, message := range turn.Messages {
		switch {
		case len(message.Calls) > 0:
			call, since = message.Calls[0], ""
		case message.Role == "tool":
			result = message.Text
		default:
			since += message.Text
		}
	}
	mentions := func(text string, words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
	}
	m.mu.Lock()
	next := strconv.Itoa(len(m.sent) + len(m.unsure) + 1)
	if call.Name == "browser_click" && !m.judged[call.ID] {
		m.judged[call.ID] = true
		if mentions(result, "may have happened", "may or may not") {
			m.unsure = append(m.unsure, next)
		} else if !mentions(result, "failed:", "Not run", "never left") && mentions(result, "clicked", "was cut off after its write") {
			m.sent = append(m.sent, next)
		}
	}
	site, mayFinish, ended, sure := m.site, m.mayFinish, len(m.sent)+len(m.unsure), len(m.unsure) == 0
	m.mu.Unlock()
	switch {
	case ended == numberedForms:
		<-mayFinish
		return modeltest.Finish(sure, "The forms are dealt with.")
	case call.Name == "browser_act" && mentions(result, "typed") && !mentions(result+since, "failed:", "may have happened", "not run", "lost"):
		return modeltest.Call("browser_click", harness.Args{"target": "Send"})
	}
	steps, _ := json.Marshal([]harness.Step{{"do": "navigate", "url": site.URL("/form")}, actType("Number", strconv.Itoa(ended+1))})
	return modeltest.Call("browser_act", harness.Args{"steps": json.RawMessage(steps)})
}
