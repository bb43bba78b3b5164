package broker_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabhand/tabhand/internal/mcp/broker"
	"github.com/tabhand/tabhand/internal/mcp/broker/brokertest"
	"github.com/tabhand/tabhand/internal/skill"
)

func TestAServerDefinesAnAgent(t *testing.T) {
	t.Parallel()
	food, calendar := brokertest.Food().HTTP(t, "food"), brokertest.Calendar().HTTP(t, "calendar")
	w := newWorld(t, broker.Options{})
	if _, seen := broker.Remembered(w.home, food); seen {
		t.Error("a server is remembered before it was seen")
	}
	profile := w.load(food)
	holds(t, profile.Prompt, brokertest.FoodPrompt, "orders meals")
	holds(t, fmt.Sprint(profile.Skills, w.load(calendar).Skills), "lunch-budget How to order lunch", "scheduling How to find a time")
	lacks(t, fmt.Sprint(profile, w.load(calendar)), brokertest.LunchBudget, brokertest.Scheduling)
	if w.skill(food, "Lunch_Budget") != brokertest.LunchBudget || w.skill(calendar, "scheduling") != brokertest.Scheduling {
		t.Error("a skill's body differs")
	}
	if _, err := w.ReadSkill(t.Context(), food, "scheduling"); !errors.Is(err, skill.ErrNotFound) || !strings.Contains(err.Error(), "lunch-budget") {
		t.Errorf("another server's skill gave %v", err)
	}
	for _, tool := range profile.Tools {
		if tool.Destructive != (tool.Name == "cancel_order") || tool.ReadOnly != (tool.Name == "search_dishes") {
			t.Errorf("%+v is marked wrongly", tool)
		}
	}
	food.Exclude = []string{"cancel_order"}
	_ = w.fails(food, "cancel_order", false, "turned off")
	if kept, _ := broker.Remembered(w.home, food); len(kept.Tools) != 2 || len(w.load(food).Tools) != 2 || broker.RememberedDescription(w.home, food) != profile.Description {
		t.Errorf("remembered: %+v", kept)
	}
	food.URL += "/v2"
	if _, seen := broker.Remembered(w.home, food); seen {
		t.Error("what one server said is taken for another's")
	}
}

func TestNoSecretIsRemembered(t *testing.T) {
	t.Parallel()
	const secret = `s3"cr<et`
	leaky := brokertest.New("leaky", &mcp.ServerOptions{Instructions: "Signed in with " + secret})
	leaky.Add(&mcp.Tool{Name: "query", Description: "Uses " + secret}, brokertest.Says(""))
	entry := leaky.HTTP(t, "leaky")
	entry.Headers = map[string]string{"Authorization": "Bearer " + secret}
	w := newWorld(t, broker.Options{})
	w.load(entry)
	file, _ := os.ReadFile(broker.RememberedFile(w.home, entry))
	holds(t, string(file), "Uses [hidden]", "Signed in with [hidden]")
	lacks(t, string(file), "s3", "Bearer", entry.URL)
}

func TestThePromptThatIsTheRole(t *testing.T) {
	t.Parallel()
	w := newWorld(t, broker.Options{})
	for i, c := range []struct{ prompts, wanted, role, note string }{
		{"", "", "", ""},
		{"waiter", "", "waiter", ""},
		{"review+ waiter", "", "waiter", ""},
		{"system+", "", "", "need arguments"},
		{"clean_up system_report systemPrompt", "", "systemPrompt", ""},
		{"clean_up create_role", "", "", "clean_up, create_role"},
		{"clean_up system", "clean_up", "clean_up", ""},
	} {
		server := brokertest.New("s", nil)
		for name := range strings.FieldsSeq(c.prompts) {
			if name, needy := strings.CutSuffix(name, "+"); needy {
				server.AddPrompt(name, name, "topic")
			} else {
				server.AddPrompt(name, name)
			}
		}
		entry := server.HTTP(t, fmt.Sprint(i))
		entry.Prompt = c.wanted
		if got := w.load(entry); got.Prompt != c.role || !strings.Contains(strings.Join(got.Notes, " "), c.note) {
			t.Errorf("%+v gave %+v", c, got)
		}
		entry.Prompt = "absent"
		if _, err := w.Load(t.Context(), entry); err == nil || !strings.Contains(err.Error(), `no prompt "absent"`) {
			t.Errorf("%+v with a prompt that is not there: %v", c, err)
		}
	}
}

func TestSkillsInEveryLayout(t *testing.T) {
	t.Parallel()
	server := brokertest.Calendar()
	server.AddResource("skill:///pdf/SKILL.md", "", "\uFEFF---\r\nname: pdf\r\ndescription: Fills forms\r\n---\r\nSee forms.md")
	server.AddResource("skill:///pdf/refs/forms.md", "A part", "Tick the box")
	server.AddResource("skill://acme/pdf/SKILL.md", "A namesake", "Ours")
	server.AddResource("skill:///%E7%82%B9%E9%A4%90.md", "点午饭", "先看预算")
	server.AddResource("skill://index.json", "", "{}")
	server.AddResource("file:///notes.md", "No skill", "Private")
	entry := server.HTTP(t, "s")
	w := newWorld(t, broker.Options{})
	var listed []string
	for _, found := range w.load(entry).Skills {
		listed = append(listed, found.Name+": "+found.Description)
	}
	if want := []string{"scheduling: How to find a time for a meeting", "点餐: 点午饭", "pdf: Fills forms", "acme/pdf: A namesake"}; !slices.Equal(listed, want) {
		t.Errorf("the skills are %q", listed)
	}
	holds(t, w.skill(entry, "pdf"), "See forms.md", "pdf/refs/forms.md")
	holds(t, w.skill(entry, "pdf/refs/forms.md")+w.skill(entry, "点餐")+w.skill(entry, "acme/pdf"), "Tick the box先看预算Ours")
	server.AddResource("skill://scheduling/SKILL.md", "", "Not what was listed")
	for name, want := range map[string]string{"file:///notes.md": "has no skill", "pdf/../x": "has no skill", "scheduling": "digest"} {
		if text, err := w.ReadSkill(t.Context(), entry, name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %q, %v", name, text, err)
		}
	}
}

// listing makes a server answer tools/list as the test likes.
func listing(page func(cursor string) *mcp.ListToolsResult) *brokertest.Server {
	server := brokertest.Many(1)
	server.SDK.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if params, ok := request.GetParams().(*mcp.ListToolsParams); ok {
				return page(params.Cursor), nil
			}
			return next(ctx, method, request)
		}
	})
	return server
}

func TestListsAreFollowedToTheEnd(t *testing.T) {
	t.Parallel()
	var changes atomic.Int32
	w := newWorld(t, broker.Options{Changed: func(string) { changes.Add(1) }})
	if got := w.load(brokertest.Many(130).HTTP(t, "many")); len(got.Tools) != 130 {
		t.Errorf("%d tools of 130", len(got.Tools))
	}
	looping := listing(func(cursor string) *mcp.ListToolsResult {
		return &mcp.ListToolsResult{Tools: []*mcp.Tool{{Name: "page_" + cursor}, {Name: "twice"}}, NextCursor: map[string]string{"": "a", "a": "b", "b": "a"}[cursor]}
	})
	if got := w.load(looping.HTTP(t, "loop")); len(got.Tools) != 4 || len(got.Notes) != 1 {
		t.Errorf("a list that loops gave %+v", got)
	}
	odd := brokertest.Stdio(t, "odd", "odd")
	w.load(odd)
	w.call(odd, "grow", "")
	until(t, "the new tool is remembered", func() bool {
		profile, _ := broker.Remembered(w.home, odd)
		_, found := named(profile.Tools, "grown")
		return found && changes.Load() == 4
	})
}

func TestSchemasAreMendedOnlyWhereNeeded(t *testing.T) {
	t.Parallel()
	cases := map[string]string{
		`null`: `{"properties":{},"type":"object"}`,
		`{"properties":{"n":{"default":null,"exclusiveMinimum":0,"type":["number","null"]}},"required":["n"],"type":"object"}`:         "",
		`{"properties":{"a":{"type":"list","required":true},"b":"int","type":true},"required":null}`:                                   `{"properties":{"a":{"items":{},"type":"array"},"b":{"type":"integer"},"type":{}},"type":"object"}`,
		`{"oneOf":[{"properties":{"a":{"type":"string"}}},{"properties":{"b":{"$ref":"#/$defs/b"}}}],"$defs":{"b":{"type":"number"}}}`: `{"properties":{"a":{"type":"string"},"b":{"type":"number"}},"type":"object"}`,
	}
	server := listing(func(string) *mcp.ListToolsResult {
		page := &mcp.ListToolsResult{}
		for schema := range cases {
			page.Tools = append(page.Tools, &mcp.Tool{Name: fmt.Sprint(len(page.Tools)), Description: schema, InputSchema: json.RawMessage(schema)})
		}
		return page
	})
	loaded := newWorld(t, broker.Options{}).load(server.HTTP(t, "s")).Tools
	for _, tool := range loaded {
		if want := cmp.Or(cases[tool.Description], tool.Description); string(tool.Input) != want || len(loaded) != len(cases) {
			t.Errorf("%s\nbecame %s\n  want %s", tool.Description, tool.Input, want)
		}
	}
}

func TestAliasesAreValidUniqueAndIndependentOfOrder(t *testing.T) {
	t.Parallel()
	valid, random := regexp.MustCompile(`^[A-Za-z_][\w-]{0,63}$`), rand.New(rand.NewPCG(1, 2))
	parts := []string{"note", ".", "_", " ", "9", "下单", "取消", strings.Repeat("long", 16)}
	for range 300 {
		var offered []broker.Tool
		for range 12 {
			name := ""
			for range 1 + random.IntN(3) {
				name += parts[random.IntN(len(parts))]
			}
			if _, twice := named(offered, name); !twice {
				offered = append(offered, broker.Tool{Name: name})
			}
		}
		aliased, used := broker.Aliased(offered, "note"), map[string]bool{"note": true}
		slices.Reverse(offered)
		reversed := broker.Aliased(offered, "note")
		for _, tool := range aliased {
			again, _ := named(reversed, tool.Name)
			if kept := valid.MatchString(tool.Name) && tool.Name != "note"; !valid.MatchString(tool.Alias) || used[tool.Alias] || again.Alias != tool.Alias || kept && tool.Alias != tool.Name {
				t.Fatalf("%q became %q, and in reverse %q", tool.Name, tool.Alias, again.Alias)
			}
			used[tool.Alias] = true
		}
	}
}

func TestARememberedSchemaKeepsItsChoices(t *testing.T) {
	t.Parallel()
	cloud := brokertest.New("cloud", nil)
	cloud.Add(&mcp.Tool{Name: "deploy", InputSchema: map[string]any{"type": "object", "properties": map[string]any{
		"region": map[string]any{"enum": []string{"ap-southeast-1"}}, "token": map[string]any{"default": "hunter2"},
	}}}, brokertest.Says("Done."))
	entry := cloud.HTTP(t, "cloud")
	entry.Env = map[string]string{"REGION": "ap-southeast-1", "API_TOKEN": "hunter2"}
	w := newWorld(t, broker.Options{})
	w.load(entry)
	profile, _ := broker.Remembered(w.home, entry)
	holds(t, string(profile.Tools[0].Input), `["ap-southeast-1"]`)
	lacks(t, string(profile.Tools[0].Input), "hunter2")
}
