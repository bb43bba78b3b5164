package brokertest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The prompts of the food and calendar servers, and the bodies of their skills.
const (
	FoodPrompt     = "You order food for delivery. Keep to the person's budget."
	LunchBudget    = "Delivery costs 3 on top of the dish, so leave that much of the budget."
	CalendarPrompt = "You keep the person's calendar. Never book two things at once."
	Scheduling     = "Leave a quarter of an hour between two meetings."
)

func reads() *mcp.ToolAnnotations    { return &mcp.ToolAnnotations{ReadOnlyHint: true} }
func adds() *mcp.ToolAnnotations     { return &mcp.ToolAnnotations{DestructiveHint: new(false)} }
func destroys() *mcp.ToolAnnotations { return &mcp.ToolAnnotations{DestructiveHint: new(true)} }

// Food orders meals. Its skill is a skill:/// resource.
func Food() *Server {
	s := New("food", &mcp.ServerOptions{Instructions: "Finds dishes and orders meals for delivery."})
	s.AddPrompt("food_agent", FoodPrompt)
	s.AddResource("skill:///lunch-budget", "How to order lunch within a budget", LunchBudget)
	s.Add(&mcp.Tool{Name: "search_dishes", Description: "Find dishes by name and price. 搜索外卖菜品", Annotations: reads()},
		func(_ context.Context, _ *mcp.CallToolRequest, args map[string]any) *mcp.CallToolResult {
			most, limited := args["max_price"].(float64)
			var lines []string
			for i, dish := range []string{"Dumplings", "Beef noodles", "Roast duck"} {
				if price := []float64{18, 26, 68}[i]; !limited || price <= most {
					lines = append(lines, fmt.Sprintf("%s: %g", dish, price))
				}
			}
			return Text(strings.Join(lines, "\n"))
		}, "query", "max_price:number")
	s.Add(&mcp.Tool{Name: "place_order", Description: "Order a dish. 下单点餐", Annotations: adds()},
		func(_ context.Context, _ *mcp.CallToolRequest, args map[string]any) *mcp.CallToolResult {
			return Text(fmt.Sprintf("Ordered %v.", args["dish"]))
		}, "dish")
	s.Add(&mcp.Tool{Name: "cancel_order", Description: "Cancel an order. 取消订单", Annotations: destroys()}, Says("Cancelled."), "order")
	return s
}

// Calendar keeps appointments. Its skill is found only through the skills extension.
func Calendar() *Server {
	offers := &mcp.ServerCapabilities{Extensions: map[string]any{"io.modelcontextprotocol/skills": map[string]any{}}}
	s := New("calendar", &mcp.ServerOptions{Instructions: "Reads and changes the person's calendar.", Capabilities: offers})
	s.AddPrompt("system", CalendarPrompt)
	s.Add(&mcp.Tool{Name: "list_events", Description: "List a day's events. 查看日程", Annotations: reads()}, Says("19:30 Dinner with the team"), "date")
	s.Add(&mcp.Tool{Name: "create_event", Description: "Add an event. 创建日程", Annotations: adds()}, Says("Added."), "title", "date", "time")
	s.Add(&mcp.Tool{Name: "delete_event", Description: "Delete an event. 删除日程", Annotations: destroys()}, Says("Deleted."), "title")

	const uri, description = "skill://scheduling/SKILL.md", "How to find a time for a meeting"
	const text = "---\nname: scheduling\ndescription: " + description + "\n---\n\n" + Scheduling + "\n"
	s.SDK.AddResourceTemplate(&mcp.ResourceTemplate{Name: "skills", URITemplate: "skill://{name}/SKILL.md"}, serveText(text))
	type request struct{ mcp.ParamsBase }
	type page struct {
		mcp.ResultBase
		Skills []map[string]any `json:"skills"`
	}
	err := mcp.AddReceivingCustomMethod(s.SDK, "skills/list", func(context.Context, *mcp.ServerSession, *request) (*page, error) {
		return &page{Skills: []map[string]any{{
			"uri": uri, "frontmatter": map[string]any{"name": "scheduling", "description": description},
			"resources": []map[string]any{{"uri": uri, "digest": fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))), "size": len(text)}},
		}}}, nil
	})
	if err != nil {
		panic(err)
	}
	return s
}

// Many has count tools of a usual size, such as list_invoice and, from the 51st on, list_invoice_2.
// It lists them twenty to a page.
func Many(count int) *Server {
	s := New("records", &mcp.ServerOptions{Instructions: "Keeps a company's invoices, customers, orders, products and other records.", PageSize: 20})
	verbs := []string{"list", "get", "create", "update", "archive"}
	nouns := []string{"invoice", "customer", "shipment", "product", "ticket", "contract", "payment", "supplier", "project", "report"}
	for i := range count {
		verb, noun := verbs[i%len(verbs)], nouns[i/len(verbs)%len(nouns)]
		name := verb + "_" + noun
		if round := i / (len(verbs) * len(nouns)); round > 0 {
			name += fmt.Sprintf("_%d", round+1)
		}
		text := func(about string) map[string]any { return map[string]any{"type": "string", "description": about} }
		s.Add(&mcp.Tool{
			Name: name, Description: fmt.Sprintf("Use this to %s a %s in the company's records. It returns the %[2]s's fields as JSON.", verb, noun),
			InputSchema: map[string]any{"type": "object", "properties": map[string]any{
				"id": text("The identifier of the " + noun), "fields": text("The fields to return, with commas between"),
			}},
		}, Says("Done: "+name))
	}
	return s
}
