package task

import (
	"slices"
	"testing"

	"github.com/tabhand/tabhand/internal/task/store"
)

func TestPagingLosesNoTaskOfTheSameMillisecond(t *testing.T) {
	for together := 1; together <= 8; together++ {
		rest := make([]store.Task, 3*tasksPerPage)
		for i := range rest {
			rest[i].Created = int64(1000 - i/together)
		}
		seen := 0
		for len(rest) > 0 {
			page := firstPage(rest[:min(len(rest), tasksPerPage+1)])
			before := page[len(page)-1].Created
			seen, rest = seen+len(page), slices.DeleteFunc(rest, func(task store.Task) bool { return task.Created >= before })
		}
		if seen != 3*tasksPerPage {
			t.Errorf("with %d tasks to a millisecond, the pages held %d of %d", together, seen, 3*tasksPerPage)
		}
	}
}
