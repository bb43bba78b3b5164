package skill

import (
	"fmt"
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
)

func TestReadsAndOptionalStepsAreRecordedAndBound(t *testing.T) {
	const page = "https://shop.example/orders"
	ran := Event{
		Step: protocol.Step{Do: protocol.Click, Target: "Ship", In: "17", Optional: true}, Subject: &protocol.Subject{Role: "button", Name: "Ship"},
		Trace: protocol.Trace{From: page, URL: page, Gone: true, Target: &protocol.Pin{Role: "button", Name: "Ship", Contexts: []string{"Order 17"}, Placed: true}},
	}
	skipped := Event{Step: protocol.Step{Do: protocol.Click, Target: "Accept", Optional: true}}
	read := Event{Step: protocol.Step{Do: protocol.Read, Target: "Summary"}}
	script, err := (&Recording{}).Script([]Event{skipped, ran, read})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := fmt.Sprint(script.Steps), `[{do: click, target: button "Ship", in: Order 17, optional: true} {do: read, target: Summary}]`; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	moves, err := Skill{Script: script}.Bind(nil, func(step protocol.Step) (protocol.Step, error) { return step, step.Check() })
	want := protocol.Step{Do: protocol.Click, Target: `exact=button "Ship" in "Order 17"`, Optional: true}
	if err != nil || fmt.Sprint(moves[0].Action.Step) != fmt.Sprint(want) || moves[1].Read.Target != "Summary" {
		t.Errorf("got %+v, %v", moves, err)
	}
}
