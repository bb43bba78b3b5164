package skill

import (
	"errors"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tabhand/tabhand/bridge/protocol"
)

const (
	sampleManifest = "---\nname: post\ndescription: Publish {{title}}\nlicense: MIT\n---\n\nKeep it short.\n"
	sampleSteps    = `version: 1
params: [title]
steps:
  - do: navigate
    url: https://blog.example/new?t={{title}}
  - do: type
    target: textbox "Título"
    text: '{{title}}'
`
)

func libraryWith(t *testing.T, manifest, steps string) Library {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "post")
	err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, ManifestFile), []byte(manifest), 0o600),
		os.WriteFile(filepath.Join(dir, StepsFile), []byte(steps), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	return Library(filepath.Dir(dir))
}

func accept(step protocol.Step) (protocol.Step, error) { return step, nil }

func bound(library Library, name string, params Params) ([]Move, error) {
	found, err := library.Load(name)
	if err != nil {
		return nil, err
	}
	return found.Bind(params, accept)
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	want, err := bound(libraryWith(t, sampleManifest, sampleSteps), "post", Params{"title": "a&b"})
	if err != nil || want[0].Action.Step.URL != "https://blog.example/new?t=a%26b" || want[1].Action.Step.Target != `exact=textbox "Título"` {
		t.Fatalf("got %+v, %v", want, err)
	}
	for name, save := range map[string]func(string) string{
		"Windows":              func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"blank lines":          func(text string) string { return "\n" + text + "\n\n" },
		"Windows-1252":         func(text string) string { return strings.ReplaceAll(text, "í", "\xed") },
		"quoted version":       func(text string) string { return strings.Replace(text, "version: 1", `version: "1"`, 1) },
		"version with a point": func(text string) string { return strings.Replace(text, "version: 1", "version: 1.0", 1) },
		"UTF-16": func(text string) string {
			wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return wide
		},
	} {
		if got, err := bound(libraryWith(t, save(sampleManifest), save(sampleSteps)), "post", Params{"title": "a&b"}); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAGuessedEncodingIsNamed(t *testing.T) {
	found, err := libraryWith(t, sampleManifest, strings.ReplaceAll(sampleSteps, "í", "\xed")).Load("post")
	if err != nil || !strings.Contains(found.Text(), "steps.yaml was read as windows-1252, which is a guess") {
		t.Errorf("got %s, %v", found.Text(), err)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"name: post", "name: other", `SKILL.md: the field "name"`},
		{"description: Publish {{title}}", "", `SKILL.md: the field "description"`},
		{"license: MIT", "license: a: b", "SKILL.md: line 4"},
		{"---\nname", "name", "SKILL.md: line 1"},
		{"version: 1", "version: 2", "update tabhand"},
		{"version: 1", "version: 1.2.0", `line 1: the field "version" is that of the file's format`},
		{"version: 1", "", `"version" is missing`},
		{"  - do: type", "  - do: type: x", "steps.yaml: line 6"},
		{"  - do: type", "  -\n  - do: type", "steps.yaml: line 6: the step is empty"},
		{"    target:", "    taget:", `steps.yaml: line 7: there is no field "taget"`},
		{`'{{title}}'`, `{{title}}`, "steps.yaml: line 8: text is wanted"},
		{`'{{title}}'`, `'{{titel}}'`, "steps.yaml: line 6: {{titel}} is not listed"},
		{`textbox "Título"`, "e12", "line 6: e12 is a ref"},
		{"do: navigate", "do: extract", `line 4: extract has no field "url"`},
		{"    text", "\ttext", "line 8: it is indented with a tab"},
		{"target: ", "target:\u00a0", "line 7: it has a no-break space"},
		{`'{{title}}'`, "#1", `line 6: the field "text" is empty`},
		{"[title]", "[title, tag]", `the parameter "tag" is missing`},
	} {
		library := libraryWith(t, strings.Replace(sampleManifest, c.old, c.new, 1), strings.Replace(sampleSteps, c.old, c.new, 1))
		if _, err := bound(library, "post", Params{"title": "x"}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q: got %v, want %s", c.new, err, c.want)
		}
	}
	library := libraryWith(t, sampleManifest, sampleSteps)
	if _, err := bound(library, "post", Params{"titel": "x"}); err == nil || !strings.Contains(err.Error(), `Did you mean "title"?`) {
		t.Errorf("an unknown parameter gave %v", err)
	}
	for _, name := range []string{"", "..", "../post", `..\post`, "/etc", "post/.", "nul"} {
		if err := library.Delete(name); err == nil || errors.Is(err, ErrNotFound) {
			t.Errorf("the name %q gave %v", name, err)
		}
	}
}

// Whatever is typed, recording and replaying with other values gives exactly those, and the rest unchanged.
func TestValuesStayText(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 4))
	pieces := []string{"{{", "}}", "{", "{{b}}", "{{secret:x}}", `"`, `\`, " ", "\n", "&", "#", "/", "?", "%", "+", "css=", "é", "测", "*", ": ", "'", "null", "1"}
	text := func() (made string) {
		for range 1 + random.IntN(5) {
			made += pieces[random.IntN(len(pieces))]
		}
		return made
	}
	library := Library(t.TempDir())
	for range 60 {
		fixed, value := strings.ReplaceAll(text(), "secret:", "s"), text()
		recording := Recording{Name: "s", Params: Params{"a": "old value", "b": "bee"}}
		field := protocol.Trace{Target: &protocol.Pin{Role: "link", Name: "Open old value"}}
		script, err := recording.Script([]Event{
			{Step: protocol.Step{Do: protocol.Navigate, URL: "https://x.example/old%20value/v?q=old+value&b=bee"}},
			{Step: protocol.Step{Do: protocol.Type, Target: "e1", Text: new("old value"), Submit: true}, Trace: field},
			{Step: protocol.Step{Do: protocol.Type, Target: "e1", Text: &fixed}, Trace: field},
		})
		if err == nil {
			_, _, err = library.Save("s", recording.Manifest("Do it", "", script), script)
		}
		moves, bindErr := bound(library, "s", Params{"a": value, "b": "B"})
		if err = errors.Join(err, bindErr); err != nil {
			t.Fatalf("%q and %q: %v", fixed, value, err)
		}
		address, _ := url.Parse(moves[0].Action.Step.URL)
		typed := moves[1].Action
		if address.Path != "/"+value+"/v" || address.Query().Get("q") != value || address.Query().Get("b") != "B" ||
			*typed.Step.Text != value || typed.Step.Target != "exact=link "+quote("Open "+value) || *moves[2].Action.Step.Text != fixed ||
			strings.Contains(value, "{{secret:x}}") && !typed.Literal {
			t.Fatalf("%q and %q were replayed as %s, %+v and %q", fixed, value, address, typed, *moves[2].Action.Step.Text)
		}
	}
}

func acted(do protocol.Verb, role, name, text string, trace protocol.Trace) Event {
	event := Event{Step: protocol.Step{Do: do, Target: "e1"}, Trace: trace}
	event.Trace.Target = &protocol.Pin{Role: role, Name: name}
	if do == protocol.Type {
		event.Step.Text = &text
	}
	return event
}

func TestRecording(t *testing.T) {
	const form = "https://x.example/posts/new"
	refused := protocol.Trace{From: form, URL: form, Trouble: true, Fresh: 1, Signs: []protocol.Sign{{Role: "alert", Text: "Too short"}}}
	saved := protocol.Trace{From: form, URL: "https://x.example/posts/my-title?new", Gone: true, Fresh: 9, Signs: []protocol.Sign{{Role: "status", Text: "My title is post 17."}}}
	recording := Recording{Params: Params{"title": "My title"}}
	script, err := recording.Script([]Event{
		acted(protocol.Type, "textbox", "Title", "x", protocol.Trace{}),
		acted(protocol.Click, "button", "Save", "", refused),
		{Read: &Read{Find: "Title"}},
		acted(protocol.Type, "textbox", "Title", "My title", protocol.Trace{}),
		acted(protocol.Click, "button", "Save", "", saved),
		{Read: &Read{Find: "Views"}},
	})
	const want = `1. {do: type, target: textbox "Title", text: '{{title}}'}
2. {do: click, target: button "Save"}
3. {do: expect, url: 'https://x.example/posts/*', gone: button "Save"}
4. {do: find, text: Views}
`
	if err != nil || Numbered(script.Steps, 1) != want {
		t.Fatalf("got %v and:\n%s", err, Numbered(script.Steps, 1))
	}

	repaired, err := recording.Repair(script, 1, []Event{acted(protocol.Click, "button", "Store", "", saved)})
	if err != nil || repaired.Steps[1].Target != `button "Store"` || *repaired.Steps[2].Text != "{{title}} is post *." || repaired.Steps[3].Do != Find {
		t.Errorf("a renamed button gave %v, %+v", err, repaired)
	}
	for name, c := range map[string]struct {
		stopped int
		events  []Event
	}{
		"a second submit":  {2, []Event{acted(protocol.Click, "button", "Save", "", saved)}},
		"a lost parameter": {0, []Event{acted(protocol.Click, "button", "Store", "", saved)}},
		"no step":          {2, nil},
	} {
		if repaired, err := recording.Repair(script, c.stopped, c.events); err == nil {
			t.Errorf("%s was taken for a repair:\n%s", name, Numbered(repaired.Steps, 1))
		}
	}
}

func TestNamesAreReadAsPeopleWriteThem(t *testing.T) {
	for folder, asked := range map[string]string{"publish-post": "Publish_post", "publish_post": "publish post", "发布文章": "发布文章"} {
		library := libraryWith(t, strings.Replace(sampleManifest, "name: post", "name: "+folder, 1), sampleSteps)
		if err := os.Rename(filepath.Join(string(library), "post"), filepath.Join(string(library), folder)); err != nil {
			t.Fatal(err)
		}
		if found, err := library.Load(asked); err != nil || filepath.Base(found.Dir) != folder {
			t.Errorf("%q gave %s, %v; want the folder %s", asked, found.Dir, err, folder)
		}
	}
}

func TestAnEmptyValueIsNoParameter(t *testing.T) {
	recording := Recording{Params: Params{"title": "My title", "tags": ""}}
	script, err := recording.Script([]Event{acted(protocol.Type, "textbox", "Title", "My title", protocol.Trace{})})
	if err != nil {
		t.Fatal(err)
	}
	const want = "1. {do: type, target: textbox \"Title\", text: '{{title}}'}\n"
	if got := Numbered(script.Steps, 1); got != want || len(script.Params) != 1 || len(recording.Notes) != 1 {
		t.Fatalf("got %q with the notes %q, and:\n%s", script.Params, recording.Notes, got)
	}
}

func TestAdviceNamesOnlyFieldsThatAStepsFileTakes(t *testing.T) {
	found, err := libraryWith(t, sampleManifest, "version: 1\nsteps:\n  - do: click\n").Load("post")
	if err != nil {
		t.Fatal(err)
	}
	_, err = found.Bind(nil, func(step protocol.Step) (protocol.Step, error) { return step, step.Check() })
	if err == nil || !strings.HasSuffix(err.Error(), `line 3: click needs a "target": a role and a name, such as button "Publish", a name, or css=…`) {
		t.Errorf("got %v", err)
	}
}

func TestAStepsFileKeepsARowBesideItsTarget(t *testing.T) {
	step := Step{Step: protocol.Step{Do: protocol.Type, Target: "Sum", Text: new("7"), Submit: true, In: "Order 17"}}
	if got, want := step.String(), `{do: type, target: Sum, in: Order 17, text: "7", submit: true}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
