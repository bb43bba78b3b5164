package catalog

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/mcp/broker"
	"github.com/tabhand/tabhand/internal/tool"
)

// Follower keeps one caller's whole list of tools in step with config.json, and with what is
// remembered of the servers. Its methods may be called concurrently.
type Follower struct {
	Home     config.Home
	Settings func() (config.Settings, error)
	// Read, if set, is told of the entries each time that they have been read anew.
	Read func(config.Servers)

	mu      sync.Mutex
	stamp   string
	catalog Catalog
	// tried holds the keys of the servers that Unseen has returned, and unseenAt the stamp when it last looked.
	tried    map[string]bool
	unseenAt string
}

// Changed returns the tools that are on, if they may differ from those that it returned last.
// Settings that cannot be read, as in the middle of an edit, change nothing.
func (f *Follower) Changed() ([]tool.Tool, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	saved, _ := os.ReadFile(f.Home.ConfigFile()) // ReadServers reports what is wrong with the file.
	if f.stamp == stamp(f.Home, saved, f.catalog.Servers) {
		return nil, false
	}
	settings, err := f.Settings()
	if err != nil {
		return nil, false
	}
	servers, err := config.ReadServers(f.Home)
	on, toolsErr := tool.Enabled(settings)
	if err != nil || toolsErr != nil {
		return nil, false
	}
	f.catalog = New(f.Home, settings, servers)
	// The stamp is taken first, so that a change during the listing shows next time.
	f.stamp = stamp(f.Home, saved, f.catalog.Servers)
	if f.Read != nil {
		f.Read(servers)
	}
	return append(on, f.catalog.Offered()...), true
}

func stamp(home config.Home, saved []byte, servers config.Servers) string {
	marks := append([]byte("config:"), saved...)
	for _, server := range servers {
		if info, err := os.Stat(broker.RememberedFile(home, server)); err == nil {
			marks = fmt.Appendln(marks, server.Slug, info.Size(), info.ModTime().UnixNano())
		}
	}
	return string(marks)
}

// Offered returns those of Listed that the settings turn on for a client.
func (c Catalog) Offered() []tool.Tool {
	return slices.DeleteFunc(c.Listed(), func(offered tool.Tool) bool { return !c.policy.Offers(offered) })
}

// Lookup is that of the catalog as it was last read.
func (f *Follower) Lookup(name string) (tool.Tool, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.catalog.Lookup(name)
}

// Unseen is the catalog's, but returns each server only once, so that a dead one is not started again and again.
func (f *Follower) Unseen() (unseen config.Servers) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.unseenAt == f.stamp {
		return nil
	}
	if f.unseenAt = f.stamp; f.tried == nil {
		f.tried = map[string]bool{}
	}
	for _, server := range f.catalog.Unseen() {
		if key := server.Key() + server.Prompt; !f.tried[key] {
			f.tried[key], unseen = true, append(unseen, server)
		}
	}
	return unseen
}

// Unseen returns the servers whose tools are to pass through to this caller, and are not known.
func (c Catalog) Unseen() config.Servers {
	return slices.DeleteFunc(slices.Clone(c.Servers), func(server config.Server) bool {
		if !passes(server) || !c.policy.OffersAnyOf(server.Slug) {
			return true
		}
		_, seen := broker.Remembered(c.home, server)
		return seen
	})
}

// Learn connects to servers, all at once, so that they are remembered. It returns each one's error.
func Learn(ctx context.Context, pool *broker.Pool, servers config.Servers) []error {
	failures := make([]error, len(servers))
	var loading sync.WaitGroup
	for i, server := range servers {
		loading.Go(func() { _, failures[i] = pool.Load(ctx, server) })
	}
	loading.Wait()
	return slices.DeleteFunc(failures, func(err error) bool { return err == nil })
}
