package catalog

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/mcp/broker"
	"github.com/tabhand/tabhand/internal/tool"
)

const (
	mostFound = 8
	// mostFoundRunes bounds one tool's description in a search's result.
	mostFoundRunes = 1200
	// A search waits for servers that it has never seen: for findGrace once the others have
	// something to show, and otherwise for findBound.
	findGrace = 4 * time.Second
	findBound = 25 * time.Second
)

// Find answers find_tools. It starts only the servers that have never been seen.
func (c Catalog) Find(ctx context.Context, pool *broker.Pool, query string) tool.Result {
	all, missing := c.gather(ctx, pool, func(ready []broker.Tool) bool { return len(broker.Search(ready, query, 1)) > 0 })
	found := broker.Search(all, query, mostFound+1)
	text := Describe(found[:min(len(found), mostFound)])
	switch {
	case len(found) == 0:
		text = fmt.Sprintf("No tool matches %.80q. Try other words, or a server's name: %s.", query, strings.Join(c.Servers.Slugs(), ", "))
	case len(found) > mostFound:
		text += "\n\nMore tools match; other words bring them up."
	}
	for _, reason := range missing {
		text += "\n\nNot searched: " + reason
	}
	return tool.Result{Text: text, IsError: len(all) == 0 && len(missing) > 0}
}

// Describe gives tools as find_tools shows them.
func Describe(found []broker.Tool) string {
	parts := make([]string, len(found))
	for i, offered := range found {
		mark := ""
		if offered.Destructive {
			mark = " (destructive)"
		}
		parts[i] = fmt.Sprintf("%s%s: %s\narguments: %s", offered.Alias, mark, tool.OneLine(offered.Description, mostFoundRunes), offered.Input)
	}
	return strings.Join(parts, "\n\n")
}

// gather returns the tools of all the servers that answer in time, and why each other one is missing.
func (c Catalog) gather(ctx context.Context, pool *broker.Pool, suffices func([]broker.Tool) bool) (all []broker.Tool, missing []string) {
	type answer struct {
		server  config.Server
		profile broker.Profile
		err     error
	}
	var loading sync.WaitGroup
	defer loading.Wait()
	ctx, cancel := context.WithTimeout(ctx, findBound)
	defer cancel()
	answers := make(chan answer, len(c.Servers))
	for _, server := range c.Servers {
		loading.Go(func() {
			given, seen := answer{server: server, err: server.Problem}, server.Problem != nil
			if !seen {
				given.profile, seen = broker.Remembered(c.home, server)
			}
			if !seen {
				if given.profile, given.err = pool.Load(ctx, server); given.err != nil && ctx.Err() != nil {
					given.err = fmt.Errorf("the server %q has not answered yet; search again later", server.Name)
				}
			}
			answers <- given
		})
	}
	var grace *time.Timer
	for left := len(c.Servers); left > 0; left-- {
		given := <-answers
		if given.err != nil {
			missing = append(missing, given.err.Error())
			continue
		}
		named := c.Named(given.server, given.profile)
		if all = append(all, named...); left > 1 && grace == nil && suffices(named) {
			grace = time.AfterFunc(findGrace, cancel)
		}
	}
	if grace != nil {
		grace.Stop()
	}
	slices.SortFunc(all, func(a, b broker.Tool) int { return strings.Compare(a.Alias, b.Alias) })
	slices.Sort(missing)
	return all, missing
}
