//go:build wordpress

// Package wordpress runs errands on a real WordPress, judges them by its database, and counts what
// they cost a model. Run it with `make wordpress`.
package wordpress

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/text/tokentest"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }

type blog struct {
	folder, admin string
}

func startBlog(t *testing.T) blog {
	t.Helper()
	folder, err := os.MkdirTemp("", "wp-") //nolint:usetesting // t.TempDir can be too long for the database's Unix socket.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(folder) })
	port := strconv.Itoa(harness.FreePort(t))
	harness.StartProcess(t, exec.Command("site/serve.sh", folder, port)).WaitFor(t, "Serving")
	return blog{folder: folder, admin: "http://127.0.0.1:" + port + "/wp-admin/"}
}

// query returns one line for each row.
func (b blog) query(t *testing.T, sql string) string {
	t.Helper()
	out, err := exec.Command("mariadb", "--no-defaults", "--default-character-set=utf8mb4", "--socket="+filepath.Join(b.folder, "socket"),
		"--user=root", "--skip-column-names", "--execute="+sql, "blog").CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", sql, err, out)
	}
	return strings.TrimSpace(string(out))
}

// errand counts the calls of one job, and the o200k tokens that they return.
type errand struct {
	client        *harness.Client
	calls, tokens int
}

func (e *errand) call(t *testing.T, tool string, args harness.Args) harness.Result {
	t.Helper()
	result := e.client.Call(t, tool, args)
	count := tokentest.Count(t, result.Text)
	e.calls, e.tokens = e.calls+1, e.tokens+count
	t.Logf("%s, %d tokens:\n%s", tool, count, result.Text)
	return result
}

func (e *errand) act(t *testing.T, steps ...harness.Step) harness.Result {
	t.Helper()
	return e.call(t, "browser_act", harness.Args{"steps": steps})
}

func (e *errand) wantWithin(t *testing.T, calls, tokens int) {
	t.Helper()
	fmt.Printf("%s: %d calls, %d tokens\n", t.Name(), e.calls, e.tokens)
	if e.calls > calls || e.tokens > tokens {
		t.Errorf("it may take %d calls and %d tokens", calls, tokens)
	}
}

func click(target string) harness.Step { return harness.Step{"do": "click", "target": target} }

func fill(target, text string) harness.Step {
	return harness.Step{"do": "type", "target": target, "text": text}
}

func submit(target, text string) harness.Step {
	return harness.Step{"do": "type", "target": target, "text": text, "submit": true}
}

func press(key string) harness.Step { return harness.Step{"do": "press", "key": key} }

func TestWordPress(t *testing.T) {
	site := startBlog(t)
	world := harness.NewWorld(t)
	client := world.Client(t)
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 320, 120))); err != nil {
		t.Fatal(err)
	}
	world.WriteFile(t, "cover.png", picture.String())

	// Every target is one that an earlier result showed, so a model that has never seen WordPress could do the same.
	t.Run("publish", func(t *testing.T) {
		const title = "AI 自动化测试实战"
		e := &errand{client: client}
		login := e.call(t, "browser_navigate", harness.Args{"url": site.admin + "post-new.php"}).Want(t)
		welcome := e.act(t, fill(login.Ref(t, "Username"), "admin"), submit(login.Ref(t, `textbox "Password"`), "test-pass-123")).Want(t)
		editor := e.act(t, click(welcome.Ref(t, `button "Close dialog"`))).Want(t)
		body := fill(editor.Ref(t, "Add default block"), "第一段。\n\nSecond, in **bold**.\n\nThird.")
		body["format"] = "markdown"
		tags := e.act(t, fill(editor.Ref(t, "Add title"), title), click(editor.Ref(t, `button "Tags"`))).Want(t).Ref(t, "Add New Tag")
		blocks := e.act(t, submit(tags, "AI"), submit(tags, "测试"), body, press("Enter"), press("/")).Want(t)
		block := e.act(t, click(blocks.Ref(t, `option "Image"`))).Want(t)
		panel := e.act(t, harness.Step{"do": "upload", "target": block.Ref(t, `button "Upload"`), "files": []string{"cover.png"}},
			click(editor.Ref(t, `button "Publish"`))).Want(t)
		confirm := regexp.MustCompile(`(?m)^\+ +\[(e\d+)\] button "Publish"`).FindStringSubmatch(panel.Text)
		if confirm == nil {
			t.Fatal("no second Publish button appeared")
		}
		e.act(t, click(confirm[1])).Want(t, "Post published")
		e.wantWithin(t, 8, 4000)

		post := "post_type='post' and post_title='" + title + "'"
		content := site.query(t, "select post_content from wp_posts where post_status='publish' and "+post)
		for text, want := range map[string]int{
			"<!-- wp:paragraph -->": 3, "<!-- wp:image": 1, "/uploads/": 1, "<p>第一段。</p>": 1, "<strong>bold</strong>": 1, "<p>Third.</p>": 1,
		} {
			if got := strings.Count(content, text); got != want {
				t.Errorf("%q is there %d times, not %d, in %s", text, got, want, content)
			}
		}
		if got := site.query(t, `select name from wp_terms join wp_term_taxonomy using(term_id) join wp_term_relationships using(term_taxonomy_id)
			join wp_posts on ID=object_id where taxonomy='post_tag' and `+post+" order by name"); got != "AI\n测试" {
			t.Errorf("the tags are %q", got)
		}
	})

	t.Run("list", func(t *testing.T) {
		client.Navigate(t, site.admin+"edit.php")
		e := &errand{client: client}
		result := e.call(t, "browser_extract", harness.Args{"format": "csv", "next": "Next page"}).Want(t, "Pages read: 3")
		e.wantWithin(t, 1, 1600)

		data, _, _ := strings.Cut(result.Text, "\n\n")
		rows, err := csv.NewReader(strings.NewReader(data)).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		var listed []string
		for _, row := range rows[1:] {
			listed = append(listed, strings.TrimSuffix(row[0], " — Draft"))
		}
		stored := strings.Split(site.query(t, "select post_title from wp_posts where post_type='post' and post_status in ('publish', 'draft')"), "\n")
		slices.Sort(listed)
		if slices.Sort(stored); !slices.Equal(listed, stored) {
			t.Errorf("the list has %q\nthe database has %q", listed, stored)
		}
	})

	t.Run("refused form", func(t *testing.T) {
		e := &errand{client: client}
		e.call(t, "browser_navigate", harness.Args{"url": site.admin + "options-reading.php"})
		e.act(t, fill("Blog pages show at most", "0"), click("Save Changes")).WantError(t, "refused", "greater than or equal to 1")
		if got := site.query(t, "select option_value from wp_options where option_name='posts_per_page'"); got != "10" {
			t.Errorf("posts_per_page is %s", got)
		}
	})
}
