package skill

import (
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
)

func TestGesturesAreRecordedAndReplayed(t *testing.T) {
	whole := acted(protocol.Type, "textbox", "Body", "Due on Monday", protocol.Trace{})
	passage := acted(protocol.Type, "textbox", "Body", "Friday", protocol.Trace{})
	passage.Step.Replace = "Monday"
	keys := acted(protocol.Press, "listbox", "Days", "", protocol.Trace{})
	keys.Step.Key, keys.Step.Count = "ArrowDown", 4
	offset := acted(protocol.Drag, "button", "Pin", "", protocol.Trace{})
	point := offset
	offset.Step.DX = -30
	point.Step.X, point.Step.Y = new(5.0), new(6.0)

	recording := Recording{Name: "s", Params: Params{"old": "Monday"}}
	script, err := recording.Script([]Event{whole, passage, keys, offset, point})
	const want = `1. {do: type, target: textbox "Body", text: Due on Monday}
2. {do: type, target: textbox "Body", text: Friday, replace: '{{old}}'}
3. {do: press, target: listbox "Days", count: 4, key: ArrowDown}
4. {do: drag, target: button "Pin", dx: -30}
5. {do: manual, text: drag from or to a point of a screenshot}
`
	if got := Numbered(script.Steps, 1); err != nil || got != want {
		t.Fatalf("got %v and:\n%s", err, got)
	}

	library := Library(t.TempDir())
	if _, _, err = library.Save("s", recording.Manifest("Do it", "", script), script); err != nil {
		t.Fatal(err)
	}
	moves, err := bound(library, "s", Params{"old": "on {{x}}"})
	if err != nil || moves[1].Action.Step.Replace != "on {{x}}" || moves[2].Action.Step.Count != 4 || moves[3].Action.Step.DX != -30 {
		t.Errorf("got %v and %+v", err, moves)
	}
	if _, err = bound(library, "s", Params{"old": ""}); err == nil {
		t.Error("an empty passage was taken, which would replace the whole text")
	}
}
