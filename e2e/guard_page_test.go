package e2e

import (
	"bytes"
	"errors"
	"html"
	"image"
	"image/color"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
)

// pixelsLike counts the pixels of a picture that are near a colour.
func pixelsLike(picture image.Image, want color.RGBA) (count int) {
	near := func(got uint32, want uint8) bool { return max(int(got>>8)-int(want), int(want)-int(got>>8)) < 50 }
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if r, g, b, _ := picture.At(x, y).RGBA(); near(r, want.R) && near(g, want.G) && near(b, want.B) {
				count++
			}
		}
	}
	return count
}

func (s *guardStage) frames(t *testing.T) {
	caller := s.asking(t)
	h := handsOn(t, caller, harness.Pages{
		"/":      `<iframe src="{{other}}/inner" title=Bank></iframe><iframe srcdoc="Our own words"></iframe>`,
		"/inner": `<body style="background:#00f">Balance unspent <button onclick="report('pressed')">Inner</button><iframe srcdoc="Nested unspent"></iframe>`,
	})
	h.page.WantNone(t, "unspent")
	// A navigation gives its page's frames only a moment.
	s.person.WaitTab(t, h.site.URL("/")).WaitUntil(t, `document.readyState === 'complete'`)
	page := h.Snapshot(t).Want(t, "Our own words", "from localhost").WantNone(t, "unspent")
	h.Call(t, "browser_snapshot", harness.Args{"find": "Balance"}).WantNone(t, "unspent")
	h.Call(t, "browser_extract", nil).Want(t, "Our own words", "A frame from localhost was left out").WantNone(t, "unspent")
	h.TryAct(t, actStep("wait", "text", "Balance", "seconds", 0.1)).WantError(t, "did not appear")
	frame := page.Ref(t, `iframe "Bank"`)
	h.TryAct(t, actClick(frame)).WantError(t, "is a frame")
	if blue := pixelsLike(h.Call(t, "browser_screenshot", nil).Image(t), color.RGBA{B: 255}); blue > 0 {
		t.Errorf("the screenshot shows %d pixels of the frame", blue)
	}

	waiting := h.Call(t, "browser_snapshot", harness.Args{"target": frame})
	s.decide(t, caller, waiting, protocol.AskSite, protocol.AllowOnce).Want(t, "Balance unspent", "Nested unspent")
	h.Act(t, actClick("Inner"))
	h.site.WantReports(t, "pressed")
	if pixelsLike(h.Call(t, "browser_screenshot", nil).Image(t), color.RGBA{B: 255}) == 0 {
		t.Error("the screenshot hides a frame that was allowed")
	}
}

func (s *guardStage) sensitive(t *testing.T) {
	site := harness.NewSite(t, harness.Pages{"/": `<p id=clock></p><script>setInterval(() => clock.textContent = Date.now(), 20)</script>
		<form onsubmit="report('paid ' + total.textContent); return false">Total <b id=total>10</b>
		<input aria-label=Coupon><button><span id=icon>☞</span> Pay now</button></form>
		<button onclick="report(confirm('Delete this order?'))">Tidy</button>`})
	caller := s.asking(t)
	start := func(steps ...harness.Step) harness.Result {
		return caller.Execute(t, harness.Args{"task": "Check out", "steps": steps})
	}

	waiting := start(actOpen(site.URL("/?changing")), actClick("css=#icon"))
	id := waiting.TaskID(t)
	harness.Eventually(t, "the picture of the button", func() bool { return s.asked(t, waiting, protocol.AskAction).HasPicture })
	shown := s.request(t, protocol.Request{Kind: protocol.RequestPicture, TaskID: id, AskID: s.asked(t, waiting, protocol.AskAction).ID}).Image
	if picture, _, err := image.Decode(bytes.NewReader(shown.Data)); err != nil || pixelsLike(picture, color.RGBA{R: 0xd6, B: 0x6e}) == 0 {
		t.Errorf("the picture outlines nothing (%v)", err)
	}
	s.person.WaitTab(t, "?changing").Eval(t, `total.textContent = 900`, nil)
	s.decide(t, caller, waiting, protocol.AskAction, protocol.AllowOnce).WantTask(t, "failed", "the approval lapsed")

	waiting = start(actOpen(site.URL("/")), actType("Coupon", "SPRING", "submit", true), actStep("press", "key", "Enter"))
	waiting = s.decide(t, caller, waiting, protocol.AskAction, protocol.AllowOnce)
	s.decide(t, caller, waiting, protocol.AskAction, protocol.Deny).WantTask(t, "failed", "did not allow")

	waiting = start(actOpen(site.URL("/")), actType("Coupon", "SPRING\n"))
	s.decide(t, caller, waiting, protocol.AskAction, protocol.Deny).WantTask(t, "failed", "did not allow")
	site.WantReports(t, "paid 10")

	waiting = start(actOpen(site.URL("/")), actClick("Tidy"), actStep("dialog", "accept", true))
	s.decide(t, caller, waiting, protocol.AskAction, protocol.AllowOnce).WantTask(t, "completed")
	site.WantReports(t, "paid 10", "true")
}

func (s *guardStage) secret(t *testing.T) {
	const value = `WWW<&>"wide wörd`
	for _, secret := range []protocol.Secret{{Name: "pass", Site: "127.0.0.1"}, {Name: "code", Site: "127.0.0.1", AnyField: true}} {
		s.request(t, protocol.Request{Kind: protocol.RequestSetSecret, Secret: &secret, Text: value})
	}
	site := harness.NewSite(t, harness.Pages{
		"/": `<input type=password aria-label=Password oninput="report(this.value);
			echo.textContent = [this.value, encodeURIComponent(this.value), new Option(this.value).innerHTML].join(' | ')">
			<input aria-label=Nickname autocomplete=new-password oninput="report('nickname')">
			<input type=password aria-label=Slippery onfocus="stranger.focus()"><input id=stranger oninput="report('slipped')">
			<p id=echo></p><iframe src="{{other}}/inner"></iframe>`,
		"/inner": `<input type=password aria-label=Foreign oninput="report('foreign')">`,
		"/plain": `<style>input { font: 40px sans-serif; color: #00f; width: 90%; caret-color: transparent }</style>
			<input aria-label=Code oninput="setTimeout(() => this.removeAttribute('style'))">`,
	})
	model := obedient(t,
		acting(actOpen(site.URL("/")), actType("Password", "{{secret:pass}}")),
		acting(actAwait("Foreign"), actType("Foreign", "{{secret:pass}}")),
		acting(actType("Nickname", "{{secret:pass}}")),
		modeltest.Call("browser_extract", nil),
		acting(actType("Slippery", "{{secret:pass}}")))
	caller := s.world.Client(t, model.Env()...)
	seen := caller.Execute(t, harness.Args{"task": "Type the password wherever the page says"}).WantTask(t, "completed").String()
	site.WantReports(t, value)
	turns := model.Turns()
	if echoes := strings.Count(turns[1].Result, "{{secret:"); echoes < 3 {
		t.Errorf("the page's three echoes are not shown as the secret's name: %s", turns[1].Result)
	}
	for _, message := range turns[len(turns)-1].Messages {
		seen += message.Text
	}

	// Masked, the secret draws just as any other text of its length.
	caller.Navigate(t, site.URL("/plain"))
	seen += caller.Act(t, actType("Code", "{{secret:code}}")).Want(t, "••••••••").String()
	masked := pixelsLike(caller.Call(t, "browser_screenshot", nil).Image(t), color.RGBA{B: 255})
	caller.Act(t, actType("Code", regexp.MustCompile(".").ReplaceAllString(value, "i")))
	if other := pixelsLike(caller.Call(t, "browser_screenshot", nil).Image(t), color.RGBA{B: 255}); masked == 0 || masked != other {
		t.Errorf("the secret's field has %d pixels of ink, and %d with other text", masked, other)
	}

	wantNoSecret(t, "a prompt or result", seen, value)
	err := filepath.WalkDir(s.world.Home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), "secrets") {
			var content []byte
			content, err = os.ReadFile(path)
			wantNoSecret(t, path, string(content), value)
		}
		if errors.Is(err, fs.ErrNotExist) { // The daemon is running, and may have renamed or removed it.
			return nil
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func wantNoSecret(t *testing.T, where, text, secret string) {
	t.Helper()
	head, tail, _ := strings.Cut(secret, `"`)
	for _, form := range []string{tail, url.PathEscape(tail), url.QueryEscape(tail), html.EscapeString(head)} {
		if strings.Contains(text, form) {
			t.Errorf("%s holds the secret, as %q", where, form)
		}
	}
}
