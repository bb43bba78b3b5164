package e2e

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
	"github.com/tabhand/tabhand/internal/cli/demo/blog"
)

// modelStage is one world and browser for every model test, with the keys that it has been given.
type modelStage struct {
	world *harness.World
	keys  []string
}

// start runs a model, and a client that is set to use it.
func (s *modelStage) start(t *testing.T, api string, answers ...modeltest.Answer) (*modeltest.Server, *harness.Client) {
	model := modeltest.Start(t, api, modeltest.Sequence(answers...))
	s.keys = append(s.keys, model.Key)
	return model, s.world.Client(t, model.Env()...)
}

func TestModel(t *testing.T) {
	t.Parallel()
	stage := &modelStage{world: harness.NewWorld(t)}
	for _, api := range modeltest.APIs() {
		t.Run("publishes once through failures over "+api, func(t *testing.T) { stage.publishThroughFailures(t, api) })
		t.Run("a wrong key is named over "+api, func(t *testing.T) { stage.wrongKey(t, api) })
	}
	t.Run("an unreachable model is named", stage.unreachable)
	t.Run("a failure after the work is not a success", stage.failsMidway)
	t.Run("an answer that misses output_schema goes back", stage.schemaMismatch)
	t.Run("a model that slips still publishes once", stage.slips)
	t.Run("a page's text is marked as untrusted, and cannot close the mark", stage.markedPage)
	t.Run("a one-time code goes from the caller to the site", stage.twoStepLogin)
	t.Run("no key is written to disk", stage.noKeyOnDisk)
}

func (s *modelStage) publishThroughFailures(t *testing.T, api string) {
	site, post := newBlogSite(t), blog.Sample()
	publish := modeltest.Call("browser_act", harness.Args{"steps": blog.PublishSteps(post)})
	// This reply holds the whole call, but its stream breaks: acting on it too would publish twice.
	cut := publish
	cut.Cut = true
	model, client := s.start(t, api,
		modeltest.Fail(400),
		modeltest.Call("browser_act", harness.Args{"steps": blog.SignInSteps(site.URL)}).And("browser_screenshot", nil),
		modeltest.Fail(429), cut, publish,
		modeltest.Fail(500), modeltest.Finish(true, "Published."))

	site.wantPublished(t, client.Execute(t, harness.Args{"task": publishTask, "wait_seconds": oneCall}), post)
	client.WaitProgress(t, "HTTP 429")
	turns := model.Turns()
	if len(turns) != 7 {
		t.Fatalf("the model was asked %d times, want 7", len(turns))
	}
	if last := turns[6]; last.Images != 1 || !strings.Contains(last.Result, "Your post is live") {
		t.Errorf("the model last saw %d images and %s", last.Images, last.Result)
	}
	// With automatic caching refused, Anthropic's mark moves to each new last block. It is no part of what is cached.
	cached := func(turn modeltest.Turn) string {
		return strings.ReplaceAll(string(turn.Body), `"cache_control":{"type":"ephemeral"},`, "")
	}
	for i := 2; i < len(turns); i++ {
		if !strings.HasPrefix(cached(turns[i]), strings.TrimSuffix(cached(turns[i-1]), "]}")) {
			t.Errorf("request %d does not begin with the one before, so the prompt cache is lost", i)
		}
	}
}

func (s *modelStage) wrongKey(t *testing.T, api string) {
	model, key := modeltest.Start(t, api, modeltest.Sequence()), "sk-wrong-key-for-"+api
	s.keys = append(s.keys, key)
	client := s.world.With(model.Env()...).Client(t, "LLM_API_KEY="+key)
	client.Execute(t, harness.Args{"task": publishTask}).WantTask(t, "failed").WantError(t, "401", "LLM_API_KEY").WantNone(t, key)
	client.Call(t, "get_status", nil).Want(t, "busy")
}

func (s *modelStage) unreachable(t *testing.T) {
	address := fmt.Sprint("127.0.0.1:", harness.FreePort(t))
	client := s.world.Client(t, "LLM_MODEL_NAME=any", "LLM_BASE_URL="+address)
	client.Execute(t, harness.Args{"task": publishTask}).WantTask(t, "failed").WantError(t, "could not be reached", address, "LLM_BASE_URL")
}

func (s *modelStage) failsMidway(t *testing.T) {
	site, post := newBlogSite(t), blog.Sample()
	model, client := s.start(t, modeltest.Anthropic,
		modeltest.Call("browser_act", harness.Args{"steps": site.steps(post)}),
		modeltest.Answer{Status: 400, Text: "Your credit balance is too low."},
		modeltest.Finish(true, "It was published before the credit ran out."))
	id := client.Execute(t, harness.Args{"task": publishTask}).WantTask(t, "failed").WantError(t, "Add credit").TaskID(t)

	// The server checks that the conversation comes back from the journal with its signed thinking.
	client.Await(t, client.Call(t, "resume_task", harness.Args{"task_id": id})).WantTask(t, "completed")
	site.wantOnly(t, post)
	if turns := model.Turns(); turns[len(turns)-1].Number != 1 {
		t.Errorf("the resumed model was told %+v", turns[len(turns)-1].Messages)
	}
}

func (s *modelStage) schemaMismatch(t *testing.T) {
	finish := func(price any) modeltest.Answer {
		return modeltest.Call("finish_task", harness.Args{"success": true, "summary": "Found it.", "data": harness.Args{"price": price}})
	}
	model, client := s.start(t, modeltest.Responses, finish("cheap"), finish(12.5))
	schema := harness.Args{"type": "object", "required": []string{"price"}, "properties": harness.Args{"price": harness.Args{"type": "number"}}}
	client.Execute(t, harness.Args{"task": "Find the price", "output_schema": schema}).WantTask(t, "completed", `{"price":12.5}`).WantNone(t, "cheap")
	if told := model.Turns()[1].Result; !strings.Contains(told, "output_schema") || !strings.Contains(told, "cheap") {
		t.Errorf("the model was told %q", told)
	}
}

func (s *modelStage) noKeyOnDisk(t *testing.T) {
	var tasksSeen bool
	err := filepath.WalkDir(s.world.Root, func(path string, entry fs.DirEntry, err error) error {
		if os.IsNotExist(err) { // The running browser removes files of its own.
			return nil
		}
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		if err != nil && !os.IsNotExist(err) {
			return err
		}
		tasksSeen = tasksSeen || bytes.Contains(content, []byte(publishTask))
		for _, key := range s.keys {
			if bytes.Contains(content, []byte(key)) {
				t.Errorf("%s holds the key %s", path, key)
			}
		}
		return nil
	})
	if err != nil || !tasksSeen || len(s.keys) == 0 {
		t.Errorf("the search proves nothing: error %v, stored tasks seen %v, %d keys", err, tasksSeen, len(s.keys))
	}
}
