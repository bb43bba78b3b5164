package report

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
)

func TestEveryFormSaysHowEachStepWentAndKeepsTextAsText(t *testing.T) {
	const planted = "\"><script>\x1b[2J"
	step := func(number int, status protocol.StepStatus) protocol.StepView {
		return protocol.StepView{Number: number, Status: status, Text: planted, Note: planted, Reason: planted, HasPicture: true, At: int64(number) * 61_000, Millis: 1500, Tokens: 1000}
	}
	steps := []protocol.StepView{step(1, protocol.StepDone), step(2, protocol.StepFailed), step(3, protocol.StepUnknown), step(4, protocol.StepFailed), step(5, protocol.StepStarted)}
	steps[3].Paused = true
	pictures := func(int) (*protocol.Image, error) { return &protocol.Image{Type: planted, Data: []byte("<svg>")}, nil }
	for _, state := range []protocol.State{protocol.Running, protocol.Completed} {
		timeline := Timeline{Steps: steps, Task: protocol.TaskView{Task: planted, Client: planted, Summary: planted, URL: planted, State: state, IsList: true, Tokens: 1_239_567}}
		var page, text strings.Builder
		if err := errors.Join(timeline.WriteHTML(&page, pictures), timeline.WriteText(&text)); err != nil {
			t.Fatal(err)
		}
		for _, wanted := range []string{"failed", "may have happened", "cut short by a pause", "under way", "1.5 s", "59.5 s", "5 min 7 s", "1,234,567"} {
			if !strings.Contains(page.String(), wanted) || !strings.Contains(text.String(), wanted) {
				t.Errorf("a form lacks %q. The text is:\n%s", wanted, &text)
			}
		}
		if strings.Contains(page.String(), "<script") || strings.Contains(page.String(), "<img") || strings.Contains(text.String(), "\x1b") {
			t.Errorf("markup or a control code got through:\n%s\n%q", &page, &text)
		}
	}
}

func TestEveryFormGivesTheReceipts(t *testing.T) {
	write := func(path string, fate protocol.Fate, status int) protocol.Receipt {
		return protocol.Receipt{Method: "POST", URL: "https://shop.example" + path, Fate: fate, Status: status}
	}
	writes := []protocol.Receipt{
		write("/a", protocol.FateAnswered, 201), write("/a", protocol.FateAnswered, 201), write("/b", protocol.FateAnswered, 500),
		write("/c", protocol.FateSent, 0), write("/d", protocol.FateRefused, 0), write("/e", protocol.FateAnswered, 200),
	}
	writes[5].Operation = "<script>\x1b[2J"
	timeline := Timeline{Steps: []protocol.StepView{{Number: 1}, {Number: 2, Writes: writes}}}
	var page, text, lines, whole strings.Builder
	noPictures := func(int) (*protocol.Image, error) { return nil, nil }
	if err := errors.Join(timeline.WriteHTML(&page, noPictures), timeline.WriteText(&text), timeline.WriteLines(&lines), json.NewEncoder(&whole).Encode(timeline.JSON())); err != nil {
		t.Fatal(err)
	}
	for line, class := range map[string]string{
		"sent: POST /a 201, 2 times": "", "sent: POST /b 500": "failed", "sent: POST /c no answer yet": "unknown", "not sent: POST /d": "unknown",
	} {
		if !strings.Contains(text.String(), "  "+line+"\n") || !strings.Contains(page.String(), `"receipt `+class+`"><code>`+line+"<") {
			t.Errorf("a form lacks %q. The text is:\n%s", line, &text)
		}
	}
	if strings.Contains(page.String(), "<script") || strings.Contains(text.String(), "\x1b") {
		t.Errorf("markup or a control code got through:\n%s\n%q", &page, &text)
	}
	for _, encoded := range []string{lines.String(), whole.String()} {
		if !strings.Contains(encoded, `"writes":[]`) || !strings.Contains(encoded, `"writes":[{"method":"POST","url":"https://shop.example/a","status":201,`) {
			t.Errorf("a step lacks its list of writes: %s", encoded)
		}
	}
}
