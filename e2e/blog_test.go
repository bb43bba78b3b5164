package e2e

import (
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
	"github.com/tabhand/tabhand/internal/cli/demo/blog"
)

const publishTask = "Publish a post titled 《AI 自动化测试实战》, tagged AI and 测试"

// blogSite is the demo's blog, served for one test.
type blogSite struct {
	*blog.Blog
	URL string
}

func newBlogSite(t *testing.T) blogSite {
	site := blog.New()
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	return blogSite{site, server.URL}
}

// steps sign in and publish the post.
func (b blogSite) steps(post blog.Post) []protocol.Step {
	return append(blog.SignInSteps(b.URL), blog.PublishSteps(post)...)
}

// author is a model that signs in, publishes the post and finishes, one turn for each.
// It gives up with what it saw if a turn does not end on the page that it expects.
func (b blogSite) author(post blog.Post) modeltest.Script {
	return func(turn modeltest.Turn) modeltest.Answer {
		switch {
		case turn.Number == 0:
			return modeltest.Call("browser_act", harness.Args{"steps": blog.SignInSteps(b.URL)})
		case turn.Number == 1 && strings.Contains(turn.Result, "Signed in as demo"):
			return modeltest.Call("browser_act", harness.Args{"steps": blog.PublishSteps(post)})
		case turn.Number == 2 && strings.Contains(turn.Result, b.URL+"/posts/1"):
			return modeltest.Finish(true, "Published "+post.Title)
		default:
			return modeltest.Finish(false, "I did not expect this: "+turn.Result)
		}
	}
}

// wantOnly wants the blog to hold this post and no other.
func (b blogSite) wantOnly(t *testing.T, want blog.Post) {
	t.Helper()
	posts := b.Posts()
	if len(posts) != 1 || posts[0].Title != want.Title || posts[0].Body != want.Body || !slices.Equal(posts[0].Tags, want.Tags) {
		t.Fatalf("the blog received %+v, want only %+v", posts, want)
	}
}

// wantPublished wants the post received once, and a completed task that shows it.
func (b blogSite) wantPublished(t *testing.T, result harness.Result, want blog.Post) {
	t.Helper()
	result.WantTask(t, "completed").Want(t)
	b.wantOnly(t, want)
	if url := result.Field(t, "url"); url != b.URL+"/posts/1" {
		t.Errorf("the task ended at %s, want the post's page", url)
	}
	// The page is cream with a white card, so a blank or black capture has one colour.
	picture := result.Image(t)
	size := picture.Bounds().Size()
	if size.X < 400 || picture.At(2, size.Y/3) == picture.At(size.X/2, 2) {
		t.Errorf("the screenshot (%v) does not show the post's page", size)
	}
}
