package tool_test

import (
	"testing"

	"github.com/tabhand/tabhand/internal/tool"
	"github.com/tabhand/tabhand/internal/tool/browser"
	"github.com/tabhand/tabhand/internal/tool/toolbox"
)

// These imports also fill the registry for the tests inside the package.
func TestEveryToolHasAHostThatKeepsItsRules(t *testing.T) {
	for _, offered := range tool.All() {
		switch {
		case toolbox.Serves(offered):
		case !browser.Serves(offered) && !tool.RunsOn[tool.TaskCall](offered):
			t.Errorf("nothing would run %s; its handler must be a method of one of the hosts", offered.Name)
		case offered.AsksIf != nil || offered.FetchesIf != nil:
			t.Errorf("%s has AsksIf or FetchesIf, which internal/task heeds only for the toolbox's tools", offered.Name)
		}
	}
}

func TestAToolDoesNotRunOnAnotherHost(t *testing.T) {
	for _, name := range []string{"file_delete", "no_such_tool"} {
		if result := browser.New(nil, t.TempDir(), "").Call(t.Context(), name, []byte(`{"path":"a"}`)); !result.IsError {
			t.Errorf("%s gave %+v", name, result)
		}
	}
}
