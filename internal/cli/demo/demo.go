// Package demo publishes a post on the built-in blog through the whole chain, as an MCP client would:
// tabhand mcp, the daemon, the launcher page, the Hub and a real browser.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabhand/tabhand/internal/cli/demo/blog"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/text/plaintext"
)

const headerTimeout = 10 * time.Second

// Options say how to run the demo.
type Options struct {
	// Executable is the tabhand binary.
	Executable string
	// Out receives the steps and the result.
	Out io.Writer
	// Model works out the steps. If it is not set, a fixed list is run.
	Model config.Model
	// Browser is started with a throw-away profile; its mode is managed or headless.
	Browser config.Browser
}

// Run publishes the post and checks that the blog received it. However it ends, it leaves nothing
// running, and no file but the screenshot.
func Run(ctx context.Context, options Options) (err error) {
	site := blog.New()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("serving the demo's blog: %w", err)
	}
	server := &http.Server{Handler: site, ReadHeaderTimeout: headerTimeout}
	go server.Serve(listener) //nolint:errcheck // It returns only when closed, below.
	defer server.Close()
	origin := "http://" + listener.Addr().String()
	introduce(options, origin)

	stage, err := newStage(options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stage.close()) }()

	began := time.Now()
	result, err := execute(ctx, stage.server(options.Model), request(origin, options.Model), options.Out)
	if ctx.Err() != nil {
		return errors.New("the demo was interrupted")
	}
	if err != nil {
		return err
	}
	err = judge(result, site.Posts())
	if err == nil {
		post := site.Posts()[0]
		fmt.Fprintf(options.Out, "\nPublished in %.1f s. The blog received %s once, tagged %s.\n",
			time.Since(began).Seconds(), plaintext.Printable(post.Title), strings.Join(post.Tags, " and "))
		fmt.Fprintf(options.Out, "URL:        %s%s\n", origin, post.Path())
	}
	return errors.Join(err, saveScreenshot(result.screenshot, options.Out))
}

func introduce(options Options, origin string) {
	window := "in a window"
	if options.Browser.Mode == config.BrowserHeadless {
		window = "headless"
	}
	fmt.Fprintf(options.Out, "Publishing a post on a built-in blog, which runs at %s until the demo ends.\n", origin)
	fmt.Fprintf(options.Out, "The browser runs %s, with a throw-away profile.\n", window)
	if options.Model.IsSet() {
		fmt.Fprintf(options.Out, "The model %s works out the steps.\n\n", options.Model.Name)
		return
	}
	fmt.Fprint(options.Out, "No model is set, so the demo runs a fixed list of steps. To let a model work them out,\n"+
		"set LLM_BASE_URL, LLM_API_KEY and LLM_MODEL_NAME.\n\n")
}

// request returns the arguments of execute_task.
func request(origin string, model config.Model) map[string]any {
	post := blog.Sample()
	arguments := map[string]any{
		"sites": []string{origin},
		"task":  fmt.Sprintf("Publish a post titled %s, tagged %s, on the blog at %s", post.Title, strings.Join(post.Tags, " and "), origin),
	}
	if model.IsSet() {
		arguments["guidance"] = fmt.Sprintf("Sign in as %s with the password %s. Write a body of two sentences.", blog.Username, blog.Password)
	} else {
		arguments["steps"] = append(blog.SignInSteps(origin), blog.PublishSteps(post)...)
	}
	return arguments
}

// judge believes the blog, not the task's own word.
func judge(result outcome, posts []blog.Post) error {
	if !strings.HasPrefix(result.text, "Task completed.") {
		return fmt.Errorf("the demo's task did not complete:\n\n%s", plaintext.Printable(result.text))
	}
	if len(posts) != 1 {
		return fmt.Errorf("the task reported success, but the blog received %d posts instead of one; run the demo again, or try another model", len(posts))
	}
	// A model may fairly take the title's marks for quotation marks.
	got, want := posts[0], blog.Sample()
	sameTitle := strings.Trim(got.Title, "《》") == strings.Trim(want.Title, "《》")
	if !sameTitle || !slices.Equal(slices.Sorted(slices.Values(got.Tags)), slices.Sorted(slices.Values(want.Tags))) {
		return fmt.Errorf("the task reported success, but the blog received %q tagged %q instead of %q tagged %q; run the demo again, or try another model",
			got.Title, got.Tags, want.Title, want.Tags)
	}
	if result.screenshot == nil {
		return fmt.Errorf("the post was published, but the task's result has no screenshot:\n\n%s", plaintext.Printable(result.text))
	}
	return nil
}

func saveScreenshot(picture *mcp.ImageContent, out io.Writer) error {
	if picture == nil {
		return nil
	}
	extension := ".jpg"
	if picture.MIMEType == "image/png" {
		extension = ".png"
	}
	file, err := os.CreateTemp("", "tabhand-demo-*"+extension)
	if err == nil {
		_, err = file.Write(picture.Data)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("saving the screenshot: %w", err)
	}
	fmt.Fprintf(out, "Screenshot: %s\n", file.Name())
	return nil
}
