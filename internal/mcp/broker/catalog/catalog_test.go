package catalog

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/mcp/broker"
	"github.com/tabhand/tabhand/internal/mcp/broker/brokertest"
	"github.com/tabhand/tabhand/internal/text/tokentest"
	"github.com/tabhand/tabhand/internal/tool"
)

func TestTenTalkativeServersAddAtMostAThousandTokens(t *testing.T) {
	for _, said := range []string{
		"Lists, reads and updates the invoices of a whole team. ", "查询餐厅菜单，下单外卖并跟踪配送进度。", "Создаёт встречи в календаре. ",
		"get_x1, putY2, `DEL/v3` ", "🍜🥡🧋", "予定を検索して登録します。",
	} {
		listed := tool.Finders()
		for i := range 10 {
			listed = append(listed, tool.Agent(config.Server{Slug: fmt.Sprint("calendar", i)}, agentLead+clip(strings.Repeat(said, 200), mostSaidWeight)))
		}
		total := 0
		for _, offered := range listed {
			data, _ := json.Marshal(map[string]any{"name": offered.Name, "description": offered.Description, "inputSchema": offered.Input})
			total += tokentest.Count(t, string(data))
		}
		if total > 1000 {
			t.Errorf("servers that say %q cost %d tokens", said, total)
		}
	}
}

func TestAServerThatHangsDoesNotSpoilASearch(t *testing.T) {
	home := config.Home(t.TempDir())
	pool := broker.New(broker.Options{Home: home})
	defer pool.Close()
	food, stuck := brokertest.Food().HTTP(t, "food"), brokertest.Stdio(t, "stuck", "hang")
	food.Slug, stuck.Slug = "food", "stuck"
	if failures := Learn(t.Context(), pool, config.Servers{food}); len(failures) > 0 {
		t.Fatal(failures)
	}
	result := New(home, config.Settings{}, config.Servers{food, stuck}).Find(t.Context(), pool, "search dishes")
	if result.IsError || !strings.HasPrefix(result.Text, "food_search_dishes") || !strings.Contains(result.Text, `"stuck" has not answered yet`) {
		t.Errorf("got %s", result.Text)
	}
}
