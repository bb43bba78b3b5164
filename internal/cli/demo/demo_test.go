package demo

import (
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabhand/tabhand/internal/cli/demo/blog"
)

func TestTheBlogHasTheLastWord(t *testing.T) {
	completed := outcome{text: "Task completed.\n\nDone.", screenshot: &mcp.ImageContent{}}
	sample := blog.Sample()
	for name, c := range map[string]struct {
		result outcome
		posts  []blog.Post
		want   string
	}{
		"the post":             {completed, []blog.Post{sample}, ""},
		"no marks, tags mixed": {completed, []blog.Post{{Title: "AI 自动化测试实战", Tags: []string{"测试", "AI"}}}, ""},
		"no post":              {completed, nil, "received 0 posts"},
		"the post twice":       {completed, []blog.Post{sample, sample}, "received 2 posts"},
		"a tag lost":           {completed, []blog.Post{{Title: sample.Title, Tags: []string{"AI"}}}, `tagged ["AI"]`},
		"another title":        {completed, []blog.Post{{Title: "AI", Tags: sample.Tags}}, `received "AI"`},
		"no screenshot":        {outcome{text: completed.text}, []blog.Post{sample}, "no screenshot"},
		"a failed task":        {outcome{text: "Task failed.\n\nNo\x1b[2Jbrowser."}, []blog.Post{sample}, "No[2Jbrowser."},
	} {
		err := judge(c.result, c.posts)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}
