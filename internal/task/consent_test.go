package task

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/guard/write"
	"github.com/tabhand/tabhand/internal/task/store"
)

type granted []protocol.Grant

func (g granted) isGranted(grant protocol.Grant) bool { return slices.Contains(g, grant) }
func (granted) hasSecret(site string) bool            { return site == "shop.test" }

func TestWhatEachConsentCovers(t *testing.T) {
	const site = "shop.test"
	kind := protocol.WriteKind{Method: "POST", Path: "/notes"}
	clicking := func(name string) protocol.StepView {
		return protocol.StepView{Step: protocol.Step{Do: protocol.Click}, Target: &protocol.Subject{Name: name}}
	}
	writeOf := func(body string, found write.Finding, step stepConsent) *heldWrite {
		found.Kind = kind
		return &heldWrite{request: protocol.Outgoing{Body: body}, found: found, site: site, step: &step}
	}
	plain, paying := write.Finding{}, write.Finding{Risk: protocol.RiskPay}
	wide := consents{Sites: []string{site}}
	refused := wide
	refused.noteRefused(writeOf("first", plain, stepConsent{view: clicking("Save")}))
	for name, c := range map[string]struct {
		consents consents
		grants   granted
		write    *heldWrite
		want     error
	}{
		"reading a site covers no write":              {consents{}, granted{{Site: site}}, writeOf("", plain, stepConsent{}), errMustAsk},
		"once covers all of its step's":               {consents{}, nil, writeOf("", paying, stepConsent{allowed: true}), nil},
		"a denial refuses all of its step's":          {wide, nil, writeOf("", plain, stepConsent{denied: true}), errWriteDenied},
		"the task's covers a plain one":               {wide, nil, writeOf("", plain, stepConsent{}), nil},
		"but not on another site":                     {consents{Sites: []string{"other.test"}}, nil, writeOf("", plain, stepConsent{}), errMustAsk},
		"nor one that its request shows to pay":       {wide, nil, writeOf("", paying, stepConsent{}), errMustAsk},
		"nor one that its label shows to":             {wide, nil, writeOf("", plain, stepConsent{risk: protocol.RiskPay}), errMustAsk},
		"always covers its kind":                      {consents{}, granted{{Site: site, Write: kind}}, writeOf("", plain, stepConsent{}), nil},
		"but not when that comes to pay":              {consents{}, granted{{Site: site, Write: kind}}, writeOf("", paying, stepConsent{}), errMustAsk},
		"an action's grant covers such a write":       {consents{}, granted{{Site: site, Risk: protocol.RiskPay}}, writeOf("", paying, stepConsent{}), nil},
		"a stored secret covers signing in":           {consents{}, nil, writeOf("", write.Finding{SignIn: true}, stepConsent{}), nil},
		"a refused write rides on no later approval":  {refused, nil, writeOf("first", plain, stepConsent{view: clicking("Next"), allowed: true}), errWriteDenied},
		"nor does it when its content has changed":    {refused, nil, writeOf("second", plain, stepConsent{view: clicking("Next"), allowed: true}), errMustAsk},
		"its own step, taken again, asks again":       {refused, nil, writeOf("first", plain, stepConsent{view: clicking("Save")}), errMustAsk},
		"unless that step was allowed ahead of input": {refused, nil, writeOf("first", plain, stepConsent{view: clicking("Save"), allowed: true}), nil},
	} {
		if got := c.consents.cover(c.write, c.grants); !errors.Is(got, c.want) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestALongListOfReceiptsKeepsThoseThatWentWrong(t *testing.T) {
	receipts := make([]store.Receipt, 3*mostReceiptLines)
	for i := range receipts {
		receipts[i].Receipt = protocol.Receipt{Method: "POST", URL: fmt.Sprint("https://a.test/", i), Fate: protocol.FateAnswered, Status: 200}
	}
	receipts[1].Status = 500
	if lines := receiptLines(receipts, "id"); len(lines) != mostReceiptLines+1 || lines[0] != "sent: POST /1 500" || !strings.HasPrefix(lines[mostReceiptLines], "80 earlier") {
		t.Errorf("got %q", lines)
	}
}
