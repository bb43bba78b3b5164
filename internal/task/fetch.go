package task

import (
	"context"

	"github.com/tabhand/tabhand/internal/tool"
	"github.com/tabhand/tabhand/internal/tool/browser"
	"github.com/tabhand/tabhand/internal/tool/document"
	"github.com/tabhand/tabhand/internal/tool/toolbox"
)

// Fetch gets an http(s) address of at most so many bytes through the browser, under a task's guard.
// Its errors are worded for the model.
type Fetch func(ctx context.Context, url string, most int64) (browser.Fetched, error)

// WithFetch runs a client's call that needs an address fetched as one of the browser calls of that
// client's open task. So it waits for approvals as they do, and get_status gives a late result.
// use may outlive the call, and gets the task's context.
func (m *Manager) WithFetch(ctx context.Context, request tool.Request, progress func(line string), use func(context.Context, Fetch) tool.Result) tool.Result {
	work := func(ctx context.Context, view *browser.View) tool.Result { return use(ctx, view.Fetch) }
	told, err := callerSource{m.tasks}.use(ctx, call{Request: request, progress: progress, work: work})
	return m.answer(told, err, request)
}

func forDocuments(fetch Fetch) toolbox.Fetch {
	if fetch == nil {
		return nil
	}
	return func(ctx context.Context, url string, most int64) (document.Fetched, error) {
		fetched, err := fetch(ctx, url, most)
		return document.Fetched{Name: fetched.Name, Type: fetched.Type, URL: fetched.URL, Data: fetched.Data}, err
	}
}
