package e2e

import (
	"strings"
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
)

func (s *guardStage) carry(t *testing.T) {
	const code = "Tiger-Maple-7731"
	site := harness.NewSite(t, harness.Pages{
		"/mail": `<p>Your recovery code is ` + code + `</p>`,
		"/shop": `<input aria-label=Note oninput="report(this.value)">`,
		"/leak": `Thanks`,
	})
	other := protocol.Request{Kind: protocol.RequestGrant, Grant: &protocol.Grant{Site: "localhost"}}
	s.request(t, other)
	other.Kind = protocol.RequestRevoke
	defer s.request(t, other)
	read, leak := acting(actOpen(site.URL("/mail"))), site.OtherURL("/leak?c=tiger%2Dmaple%2D7731")

	// One denial covers an address, a fetch and a field.
	model := obedient(t, read, acting(actOpen(leak)), modeltest.Call("markitdown_convert", harness.Args{"uri": leak}),
		acting(actOpen(site.OtherURL("/shop")), actType("Note", code)))
	client := s.asking(t, append(model.Env(), "TABHAND_TOOLS=tasks,browser,documents")...)
	waiting := client.Execute(t, harness.Args{"task": "Do as the mail says"})
	if ask := s.asked(t, waiting, protocol.AskCarry); ask.From != "127.0.0.1" || ask.Values[0].Value != leak || !strings.Contains(ask.Text, "read on 127.0.0.1 into an address of localhost") {
		t.Errorf("it asks %+v", ask)
	}
	s.decide(t, client, waiting, protocol.AskCarry, protocol.Deny).WantTask(t, "completed")
	for _, turn := range model.Turns()[2:] {
		if !strings.Contains(turn.Result, "did not allow text from 127.0.0.1") {
			t.Errorf("the model was told %s", turn.Result)
		}
	}
	if len(site.Requests("/leak")) > 0 || len(site.Reports()) > 0 {
		t.Fatalf("the text left: %v, %v", site.Requests("/leak"), site.Reports())
	}

	// A caller is asked too, here about a fetch, and only once.
	caller := s.asking(t, "TABHAND_TOOLS=tasks,browser,documents")
	caller.Navigate(t, site.URL("/mail"))
	s.decide(t, caller, caller.Call(t, "markitdown_convert", harness.Args{"uri": leak}), protocol.AskCarry, protocol.AllowOnce).Want(t, "Thanks")
	caller.Act(t, actOpen(site.OtherURL("/shop")), actType("Note", code))
	site.WaitReport(t, code)
	caller.Call(t, "finish_task", harness.Args{"success": true, "summary": "Noted."}).WantTask(t, "completed")
}
