package e2e

import (
	"bytes"
	"encoding/json"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
	"github.com/tabhand/tabhand/internal/cli/demo/blog"
)

// pathWithoutToolchain returns a PATH with every command of this one but Node's and Go's.
func pathWithoutToolchain(t *testing.T) string {
	dir := t.TempDir()
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if !slices.Contains([]string{"node", "nodejs", "npm", "npx", "go"}, entry.Name()) {
				_ = os.Symlink(filepath.Join(folder, entry.Name()), filepath.Join(dir, entry.Name())) // The first of a name wins.
			}
		}
	}
	if _, err := exec.LookPath(filepath.Join(dir, "sh")); err != nil {
		t.Fatal(err)
	}
	return "PATH=" + dir
}

// wantDemoGone wants no process left, no throw-away home, and the person's own home unused.
func wantDemoGone(t *testing.T, world *harness.World) {
	t.Helper()
	world.WantNothingRunning(t)
	homes, _ := filepath.Glob(filepath.Join(world.Root, "tmp", "tabhand-demo-*", "*"))
	databases, _ := filepath.Glob(filepath.Join(world.Home, "*.db"))
	if left := slices.Concat(homes, databases); len(left) > 0 {
		t.Errorf("the demo left %v", left)
	}
}

func TestDemo(t *testing.T) {
	t.Parallel()

	t.Run("from the installed binary alone, in a window", func(t *testing.T) {
		world := harness.NewWorld(t, pathWithoutToolchain(t), "TABHAND_BROWSER=", "TABHAND_APPROVALS=", "DISPLAY="+harness.NewDisplay(t))
		output := world.Run(t, "demo").Want(t, "in a window", "fixed list of steps", "Write a post", "《AI 自动化测试实战》 once, tagged AI and 测试")
		ending := regexp.MustCompile(`\nURL: +http://127\.0\.0\.1:\d+/posts/1\nScreenshot: (.+)\n$`).FindStringSubmatch(output.Stdout)
		if ending == nil {
			t.Fatalf("want the URL and the screenshot last, but %s", output)
		}
		picture, err := os.ReadFile(ending[1])
		if err == nil {
			_, _, err = image.Decode(bytes.NewReader(picture))
		}
		if err != nil {
			t.Errorf("the screenshot: %v", err)
		}
		wantDemoGone(t, world)
	})

	t.Run("with the model in config.json, until Ctrl-C", func(t *testing.T) {
		address := regexp.MustCompile(`http://127\.0\.0\.1:\d+`)
		model := modeltest.Start(t, modeltest.Chat, func(turn modeltest.Turn) modeltest.Answer {
			if turn.Number > 0 {
				return modeltest.Hang()
			}
			return modeltest.Call("browser_act", harness.Args{"steps": blog.SignInSteps(address.FindString(turn.Messages[0].Text))})
		})
		world := harness.NewWorld(t)
		saved, _ := json.Marshal(harness.Args{"model": model.Model()})
		world.WriteConfig(t, string(saved))
		demo := world.Start(t, "demo")
		demo.WaitFor(t, "Password")
		harness.Eventually(t, "the model's second call", func() bool { return len(model.Turns()) == 2 })
		if seen := model.Turns()[1].Result; !strings.Contains(seen, "Signed in as demo") {
			t.Errorf("the model saw %s", seen)
		}
		demo.Interrupt(t)
		demo.Wait(t).WantError(t, model.Model().Name, "headless", "interrupted")
		wantDemoGone(t, world)
	})

	t.Run("a model's word is not taken for it", func(t *testing.T) {
		model := modeltest.Start(t, modeltest.Chat, modeltest.Sequence(modeltest.Finish(true, "Published!")))
		world := harness.NewWorld(t, model.Env()...)
		world.Run(t, "demo").WantError(t, "received 0 posts")
		wantDemoGone(t, world)
	})
}
