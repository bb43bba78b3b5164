package broker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/zap"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/tool"
)

const (
	// profileAge bounds how long a change goes unseen on a server that announces none.
	profileAge = 30 * time.Second
	// maxListed bounds both the items and the pages of one list.
	maxListed = 10_000
	// maxDescriptionRunes keeps ten servers within a thousand tokens of the caller's list.
	maxDescriptionRunes = 160
)

// Profile is what a server offers: an agent's role, knowledge and tools.
type Profile struct {
	// Title is the server's name for itself, and Description one line on what it is for.
	Title        string `json:"title,omitempty"`
	Description  string `json:"description,omitempty"`
	Instructions string `json:"instructions,omitempty"`
	// Prompt is the whole role: the text of the prompt PromptName, then Instructions. It may be empty.
	Prompt     string  `json:"prompt,omitempty"`
	PromptName string  `json:"prompt_name,omitempty"`
	Skills     []Skill `json:"skills,omitempty"`
	Tools      []Tool  `json:"tools,omitempty"`
	// Notes tell the person what was left out, and why.
	Notes []string `json:"notes,omitempty"`
}

// Load returns what a server offers, and remembers it. It connects if need be.
func (p *Pool) Load(ctx context.Context, server config.Server) (profile Profile, err error) {
	err = p.use(ctx, server, func(l *link) (bool, error) {
		ctx, done := l.bound(ctx)
		defer done()
		if profile, err = l.current(ctx); err != nil {
			return ctx.Err() == nil, err
		}
		return false, nil
	})
	return profile.allowedBy(server), err
}

// allowedBy returns a copy with only the tools that an entry allows.
func (p Profile) allowedBy(server config.Server) Profile {
	p.Tools = slices.DeleteFunc(slices.Clone(p.Tools), func(tool Tool) bool { return !server.Allows(tool.Name) })
	for i := range p.Tools {
		p.Tools[i].Server = server.Name
	}
	p.Tools, p.Skills, p.Notes = Aliased(p.Tools), slices.Clone(p.Skills), slices.Clone(p.Notes)
	return p
}

// current returns the profile, which it reads again if it may have changed.
func (l *link) current(ctx context.Context) (Profile, error) {
	ctx, done := l.bound(ctx)
	defer done()
	select {
	case l.reading <- struct{}{}:
		defer func() { <-l.reading }()
	case <-ctx.Done():
		return Profile{}, l.explain(ctx, "did not list what it offers", ctx.Err())
	}
	if !l.outdated.Swap(false) && time.Since(l.readAt) < profileAge {
		return l.profile, nil
	}
	profile, err := l.read(ctx)
	if err != nil {
		l.outdated.Store(true)
		if own, ok := errors.AsType[*Error](err); ok {
			return Profile{}, own
		}
		return Profile{}, l.explain(ctx, "did not list what it offers", err)
	}
	l.profile, l.readAt = profile, time.Now()
	options := l.pool.options
	if changed, err := remember(options.Home, l.server, profile); err != nil {
		options.Log.Warn("server not remembered", zap.String("server", l.server.Name), zap.Error(err))
	} else if changed && options.Changed != nil {
		options.Changed(l.server.Name)
	}
	return profile, nil
}

// readOnce reads the profile unless it has been tried. A failure is left for Load to report.
func (l *link) readOnce(ctx context.Context) {
	if !l.primed.Load() {
		_, _ = l.current(ctx)
		l.primed.Store(ctx.Err() == nil)
	}
}

// reader gathers one profile.
type reader struct {
	*link
	found Profile
}

func (l *link) read(ctx context.Context) (Profile, error) {
	hello := l.session.InitializeResult()
	info, offers := cmp.Or(hello.ServerInfo, &mcp.Implementation{}), cmp.Or(hello.Capabilities, &mcp.ServerCapabilities{})
	r := &reader{link: l, found: Profile{Title: cmp.Or(info.Title, info.Name), Instructions: strings.TrimSpace(hello.Instructions)}}
	// Some servers have tools without declaring so.
	if err := r.readTools(ctx); err != nil {
		if answer, ok := refusal(err); !ok || offers.Tools != nil && answer.Code != jsonrpc.CodeMethodNotFound {
			return Profile{}, err
		}
	}
	var role, purpose string
	if offers.Prompts != nil || l.server.Prompt != "" {
		var err error
		if role, purpose, err = r.readPrompt(ctx); r.isFatal("prompt", err) {
			return Profile{}, err
		}
	}
	if _, extended := offers.Extensions[skillsExtension]; extended {
		if err := r.readListedSkills(ctx); r.isFatal("skills", err) {
			return Profile{}, err
		}
	}
	if offers.Resources != nil {
		if err := r.readSkillResources(ctx); r.isFatal("resources", err) {
			return Profile{}, err
		}
	}
	r.found.Prompt = strings.TrimSpace(role + "\n\n" + r.found.Instructions)
	if strings.Contains(role, r.found.Instructions) {
		r.found.Prompt = role
	}
	said := cmp.Or(strings.TrimSpace(info.Description), opening(r.found.Instructions), purpose, opening(role), toolSummary(r.found.Tools))
	r.found.Description = tool.OneLine(l.secrets.hide(said), maxDescriptionRunes)
	return r.found, nil
}

// isFatal makes a note of a refusal to give a part that an agent can do without.
func (r *reader) isFatal(part string, err error) bool {
	answer, refused := refusal(err)
	if refused && answer.Code != jsonrpc.CodeMethodNotFound {
		r.note("Its %s could not be read: %v.", part, r.quote(answer))
	}
	return err != nil && !refused
}

func (r *reader) note(format string, args ...any) {
	r.found.Notes = append(r.found.Notes, fmt.Sprintf(format, args...))
}

// opening returns the first paragraph of some Markdown that is not a heading.
func opening(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			lines = append(lines, line)
		} else if len(lines) > 0 {
			break
		}
	}
	return strings.Join(lines, " ")
}

func toolSummary(offered []Tool) string {
	if len(offered) == 0 {
		return ""
	}
	var names []string
	for _, tool := range offered {
		names = append(names, tool.Name)
	}
	return "Has the tools " + strings.Join(names, ", ") + "."
}

// pages follows a list to its end, or to where it starts over or has grown past all reason.
func pages[T any](r *reader, what string, page func(cursor string) ([]*T, string, error)) (all []*T, err error) {
	seen := map[string]bool{}
	for cursor := ""; ; {
		seen[cursor] = true
		var items []*T
		if items, cursor, err = page(cursor); err != nil {
			return nil, err
		}
		all = append(all, slices.DeleteFunc(slices.Clone(items), func(item *T) bool { return item == nil })...)
		switch {
		case len(all) > maxListed || len(seen) > maxListed:
			all = all[:min(len(all), maxListed)]
			r.note("Its list of %s is too long; the first %d were read.", what, len(all))
		case cursor == "":
		case seen[cursor]:
			r.note("Its list of %s leads back to an earlier page; each page was read once.", what)
		default:
			continue
		}
		return all, nil
	}
}
