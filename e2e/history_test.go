package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
)

const (
	historyMarkup   = `</h3><img src="/leak" onerror="document.title='ran'"><script>document.title='ran'</script>`
	historyPassword = `hunter"2 & <co>`
	historySecret   = "stored-canary-71"
)

// coloursInVideo seeks to each second of a page's video, and gives the colours that its corner goes through.
// "seeked" may come while the frame before is still shown, or none yet, so a frame is told by its own time:
// the last one lasts a second, and from there the seeks go backwards.
const coloursInVideo = `(async () => {
	const video = document.querySelector('video'), seen = [];
	const context = Object.assign(document.createElement('canvas'), {width: 1, height: 1}).getContext('2d');
	const event = (name) => new Promise((done, fail) => { video.addEventListener(name, done, {once: true}); video.onerror = () => fail(new Error(video.error.message)); });
	const shown = () => { try { return new VideoFrame(video); } catch (error) { if (error.name != 'InvalidStateError') throw error; } };
	const frameBetween = async (earliest, latest) => {
		for (;;) {
			const frame = shown(), at = frame?.timestamp / 1e6;
			if (at >= earliest && at <= latest + 0.001) return frame;
			frame?.close();
			await new Promise(requestAnimationFrame);
		}
	};
	if (video.error) throw new Error(video.error.message);
	if (video.readyState < 2) await event('loadeddata');
	for (let time = video.duration - 0.5, seeks = 0; time > 0; time--) {
		video.currentTime = time;
		await event('seeked');
		const frame = await frameBetween(seeks++ ? 0 : video.duration - 1.001, time);
		context.drawImage(frame, video.videoWidth - 40, video.videoHeight - 40, 1, 1, 0, 0, 1, 1);
		frame.close();
		const [red, , blue] = context.getImageData(0, 0, 1, 1).data;
		const colour = red > blue + 100 ? 'red' : blue > red + 100 ? 'blue' : '';
		if (colour && colour != seen.at(-1)) seen.push(colour);
	}
	return {colours: seen.reverse().join(), seconds: video.duration, width: video.videoWidth};
})()`

func TestATaskCanBeLookedBackOn(t *testing.T) {
	t.Parallel()
	person := newOnlooker(t)
	world := person.world
	site := harness.NewSite(t, harness.Pages{"/": `<body style="background: #e02020; font: 20px sans-serif"><h1>Sign in</h1>
		<label>Password <input type=password></label> <label>Code <input></label>
		<button onclick="document.body.style.background = '#2020e0'">Go</button>`})
	world.RunWithInput(t, historySecret, "secrets", "set", "code", "--site", "127.0.0.1", "--any-field").Want(t)
	opening := modeltest.Call("browser_act", harness.Args{"steps": []harness.Step{
		{"do": "navigate", "url": site.URL("/")},
		{"do": "type", "target": "Password", "text": historyPassword},
		{"do": "type", "target": "Code", "text": "{{secret:code}}"},
		{"do": "wait", "seconds": 2},
	}})
	opening.Text = "I sign in first. " + historyMarkup
	model := modeltest.Start(t, modeltest.Anthropic, modeltest.Sequence(
		opening,
		modeltest.Call("browser_screenshot", harness.Args{}),
		modeltest.Call("browser_click", harness.Args{"target": "Go"}),
		modeltest.Finish(true, "Signed in. "+historyMarkup),
	))
	client := world.With("TABHAND_RECORD=on", "TABHAND_LOG_MODEL=1").Client(t, model.Env()...)
	goal := fmt.Sprintf("Sign in with %s, %s and %s", historyPassword, historySecret, model.Model().APIKey)
	result := client.Execute(t, harness.Args{"task": goal}).WantTask(t, "completed")
	id, recording, modelLog := result.TaskID(t), result.Field(t, "recording"), result.Field(t, "model_log")
	// Pictures trail their steps, in order, so the record stops changing only with the last one.
	harness.Eventually(t, "the last step's picture", func() bool {
		return person.request(t, protocol.Request{Kind: protocol.RequestPicture, TaskID: id, Number: 5}).Image != nil
	})

	openReport := func(t *testing.T, id string) *harness.Tab {
		t.Helper()
		page := readOwnersFile(t, strings.TrimSpace(world.Run(t, "tasks", "export", id).Want(t, id+".html").Stdout))
		site.Handle("/"+id, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) })
		tab := person.Open(t, site.URL("/"+id))
		tab.Activate(t)
		tab.WaitUntil(t, "document.querySelector('video')")
		return tab
	}

	t.Run("show prints each step's time and tokens", func(t *testing.T) {
		world.Run(t, "tasks", "show", id).Want(t, "Sign in with ••••, {{secret:code}}", "TOOK", "TOKENS", `Click button "Go"`, recording, "Signed in.")
		var shown struct {
			Steps []struct{ Millis, Tokens int }
		}
		if err := json.Unmarshal([]byte(world.Run(t, "tasks", "show", id, "--json").Stdout), &shown); err != nil ||
			len(shown.Steps) != 5 || shown.Steps[0].Tokens == 0 || shown.Steps[3].Millis < 2000 {
			t.Errorf("got %+v, %v", shown, err)
		}
		world.Run(t, "tasks", "show", "nothing").WantError(t, `no task "nothing"`, "tabhand tasks")
	})

	t.Run("the model's log hides the key, secrets, passwords and pictures", func(t *testing.T) {
		text := readOwnersFile(t, modelLog)
		for _, hidden := range []string{"hunter", historySecret, model.Model().APIKey, "/9j/"} {
			if strings.Contains(text, hidden) {
				t.Errorf("the log holds %q", hidden)
			}
		}
		if strings.Count(text, `"type":"reply"`) != 4 || strings.Count(text, "Sign in with ••••, {{secret:code}} and ••••") != 1 || !strings.Contains(text, "image/jpeg") {
			t.Errorf("the log is:\n%s", text)
		}
	})

	t.Run("export never replaces a file unasked", func(t *testing.T) {
		world.Run(t, "tasks", "export", id, "steps.JSONL").Want(t, "steps.JSONL")
		lines := readOwnersFile(t, filepath.Join(world.Root, "steps.JSONL"))
		if strings.Count(lines, "\n") != 6 || lines != world.Run(t, "tasks", "export", id, "--format", "jsonl", "-o", "-").Stdout {
			t.Errorf("got %s", lines)
		}
		kept := world.WriteFile(t, "mine.html", "mine")
		world.Run(t, "tasks", "export", id, kept).WantError(t, "exists already", "--force")
		if readOwnersFile(t, kept) != "mine" {
			t.Error("the file was changed")
		}
		world.Run(t, "tasks", "export", id, kept, "--force").Want(t, kept)
		if !strings.HasPrefix(readOwnersFile(t, kept), "<!doctype html>") {
			t.Error("the file was not replaced")
		}
	})

	t.Run("the report stands alone, and Chromium plays its recording", func(t *testing.T) {
		tab := openReport(t, id)
		tab.WaitText(t, "Signed in. "+historyMarkup)
		tab.WaitUntil(t, `document.readyState == 'complete' && document.images.length >= 2 && [...document.images].every((image) => image.naturalWidth >= 400)`)
		tab.WaitUntil(t, `document.scripts.length == 0 && document.styleSheets.length == 1 && fetch('/leak').then(() => false, () => true)`)
		if requests := site.Requests("/leak"); len(requests) > 0 {
			t.Errorf("the report made %d requests", len(requests))
		}
		var video struct {
			Colours string
			Seconds float64
			Width   int
		}
		if tab.Eval(t, coloursInVideo, &video); video.Colours != "red,blue" || video.Seconds < 2 || video.Width < 600 {
			t.Errorf("got %+v", video)
		}
	})

	t.Run("the settings are one client's, and the files go with their task", func(t *testing.T) {
		world.Client(t).Execute(t, harness.Args{"task": "Open it", "steps": []harness.Step{{"do": "navigate", "url": site.URL("/")}}}).
			WantTask(t, "completed").WantNone(t, "recording:", "model_log:")
		readOwnersFile(t, recording)
		world.Run(t, "tasks", "delete", id).Want(t)
		if left, _ := filepath.Glob(filepath.Join(world.Home, "tasks", "*")); len(left) > 0 {
			t.Errorf("%v is left", left)
		}
	})

	t.Run("what the person does after taking over is not recorded", func(t *testing.T) {
		caller := world.Client(t, "TABHAND_RECORD=on")
		id := caller.Call(t, "execute_task", harness.Args{"task": "Let me sign in"}).TaskID(t)
		caller.Navigate(t, site.URL("/?mine"))
		harness.Eventually(t, "a first frame", func() bool {
			return person.request(t, protocol.Request{Kind: protocol.RequestTimeline, TaskID: id}).Files.Recording != ""
		})
		person.request(t, protocol.Request{Kind: protocol.RequestTakeOver, TaskID: id})
		person.waitHold(t, id, protocol.HoldTakenOver)
		person.WaitTab(t, "/?mine").Click(t, "Go")
		caller.Call(t, "stop_task", harness.Args{"task_id": id}).Want(t, "recording: ")
		var video struct{ Colours string }
		if openReport(t, id).Eval(t, coloursInVideo, &video); strings.Contains(video.Colours, "blue") {
			t.Errorf("the video goes through %s", video.Colours)
		}
	})
}

// readOwnersFile reads a file that no other user may.
func readOwnersFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("%s is open to others (%v)", path, err)
	}
	return string(content)
}
