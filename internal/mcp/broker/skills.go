package broker

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/skill"
	"github.com/tabhand/tabhand/internal/tool"
)

const (
	skillsExtension  = "io.modelcontextprotocol/skills"
	listSkillsMethod = "skills/list"
	skillScheme      = "skill://"
	manifestSuffix   = "/" + skill.ManifestFile

	maxSkillNameRunes, maxSkillDescriptionRunes = 128, 1024
	// maxDescribed bounds the skills that are opened because their listing has no description.
	maxDescribed  = 50
	maxFilesRunes = 2000
)

var errDigest = errors.New("its content does not match the digest that it is listed with")

// Skill is a server's skill as it is listed, without its body.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`

	uri   string
	files []skillFile
}

type skillFile struct {
	URI    string `json:"uri"`
	Digest string `json:"digest"`
}

// root is the address under which the skill's other files lie.
func (s Skill) root() string { return strings.TrimSuffix(s.uri, manifestSuffix) + "/" }

type skillsRequest struct {
	mcp.ParamsBase
	Cursor string `json:"cursor,omitempty"`
}

type skillsPage struct {
	mcp.ResultBase
	Skills     []*skillEntry `json:"skills"`
	NextCursor string        `json:"nextCursor"`
}

type skillEntry struct {
	URI         string         `json:"uri"`
	Frontmatter map[string]any `json:"frontmatter"`
	// Resources is a list of files, or else says that they are made on demand.
	Resources json.RawMessage `json:"resources"`
}

func (r *reader) readListedSkills(ctx context.Context) error {
	entries, err := pages(r, "skills", func(cursor string) ([]*skillEntry, string, error) {
		page, err := mcp.CallCustomMethod[*skillsRequest, *skillsPage](ctx, r.session, listSkillsMethod, &skillsRequest{Cursor: cursor})
		if err != nil {
			return nil, "", err
		}
		return page.Skills, page.NextCursor, nil
	})
	list := newSkillList(&r.found.Skills)
	for _, entry := range entries {
		found := Skill{uri: entry.URI}
		found.Name, _ = entry.Frontmatter["name"].(string)
		found.Description, _ = entry.Frontmatter["description"].(string)
		_ = json.Unmarshal(entry.Resources, &found.files) // Without a list there is nothing to check by.
		list.add(found)
	}
	return err
}

func (r *reader) readSkillResources(ctx context.Context) error {
	resources, err := pages(r, "resources", func(cursor string) ([]*mcp.Resource, string, error) {
		page, err := r.session.ListResources(ctx, &mcp.ListResourcesParams{Cursor: cursor})
		if err != nil {
			return nil, "", err
		}
		return page.Resources, page.NextCursor, nil
	})
	list, listed := newSkillList(&r.found.Skills), len(r.found.Skills)
	resources = slices.DeleteFunc(resources, func(resource *mcp.Resource) bool { return !strings.HasPrefix(resource.URI, skillScheme) })
	isMain := func(uri string) bool {
		return strings.HasSuffix(uri, manifestSuffix) || !strings.Contains(skillPath(uri), "/") && !strings.HasSuffix(uri, ".json")
	}
	for _, resource := range resources {
		if isMain(resource.URI) {
			list.add(Skill{uri: resource.URI, Description: resource.Description})
		}
	}
	for _, resource := range resources {
		switch owner, owned := list.owner(resource.URI); {
		case isMain(resource.URI):
		case owned && owner >= listed:
			r.found.Skills[owner].files = append(r.found.Skills[owner].files, skillFile{URI: resource.URI})
		case !owned && strings.HasPrefix(resource.URI, skillScheme+"/") && !strings.HasSuffix(resource.URI, ".json"):
			list.add(Skill{uri: resource.URI, Description: resource.Description})
		}
	}
	for i, opened := listed, 0; i < len(r.found.Skills) && opened < maxDescribed; i++ {
		if found := &r.found.Skills[i]; found.Description == "" {
			opened++
			text, _ := r.readFile(ctx, *found, found.uri) // It is listed by name alone, and reading it gives the error.
			manifest, _ := skill.ParseManifest([]byte(text))
			found.Description = tool.OneLine(manifest.Description, maxSkillDescriptionRunes)
		}
	}
	return err
}

// skillPath is "a/b" for skill:///a/b.md, skill://a/b/SKILL.md and the like.
func skillPath(uri string) string {
	if _, rest, ok := strings.Cut(uri, "://"); ok {
		uri = rest
	}
	if plain, err := url.PathUnescape(uri); err == nil {
		uri = plain
	}
	return strings.Trim(strings.TrimSuffix(strings.TrimSuffix(uri, manifestSuffix), ".md"), "/")
}

// skillList adds skills to a list, each once, and under a name of its own.
type skillList struct {
	skills       *[]Skill
	names, paths map[string]bool
	roots        map[string]int
}

func newSkillList(skills *[]Skill) skillList {
	s, earlier := skillList{skills, map[string]bool{}, map[string]bool{}, map[string]int{}}, *skills
	*skills = nil
	for _, found := range earlier {
		s.add(found)
	}
	return s
}

func (s skillList) add(found Skill) {
	at := skillPath(found.uri)
	if at == "" || s.paths[at] {
		return
	}
	for _, name := range []string{cmp.Or(found.Name, path.Base(at)), at, digest(found.uri)} {
		if found.Name = tool.OneLine(name, maxSkillNameRunes); !s.names[found.Name] {
			break
		}
	}
	found.Description = tool.OneLine(found.Description, maxSkillDescriptionRunes)
	s.names[found.Name], s.paths[at], s.roots[found.root()] = true, true, len(*s.skills)
	*s.skills = append(*s.skills, found)
}

// owner returns the index of the innermost skill that holds a file.
func (s skillList) owner(uri string) (int, bool) {
	for end := strings.LastIndexByte(uri, '/'); end >= 0; end = strings.LastIndexByte(uri[:end], '/') {
		if index, ok := s.roots[uri[:end+1]]; ok {
			return index, true
		}
	}
	return 0, false
}

// ReadSkill returns a skill's body or, given NAME/FILE, another of its files.
func (p *Pool) ReadSkill(ctx context.Context, server config.Server, name string) (text string, err error) {
	err = p.use(ctx, server, func(l *link) (bool, error) {
		ctx, done := l.bound(ctx)
		defer done()
		if text, err = l.readSkill(ctx, name); errors.Is(err, errDigest) {
			l.outdated.Store(true) // It may have been edited since it was listed.
			text, err = l.readSkill(ctx, name)
		}
		if _, worded := errors.AsType[*Error](err); err == nil || worded {
			return false, err
		}
		_, refused := refusal(err)
		return !refused && ctx.Err() == nil, l.explain(ctx, fmt.Sprintf("did not give the skill %.200q", name), err)
	})
	return text, err
}

func (l *link) readSkill(ctx context.Context, name string) (string, error) {
	profile, err := l.current(ctx)
	if err != nil {
		return "", err
	}
	found, file, ok := findSkill(profile.Skills, strings.TrimSpace(name))
	if !ok {
		names := []string{}
		for _, other := range profile.Skills {
			names = append(names, other.Name)
		}
		return "", &Error{
			Server: l.server.Name, What: fmt.Sprintf("has no skill %.200q", name), kinds: []error{skill.ErrNotFound},
			Next: "Its skills: " + cmp.Or(tool.OneLine(strings.Join(names, ", "), maxFilesRunes), "none"),
		}
	}
	if file != "" && file != skill.ManifestFile {
		return l.readFile(ctx, found, found.root()+file)
	}
	text, err := l.readFile(ctx, found, found.uri)
	if manifest, err := skill.ParseManifest([]byte(text)); err == nil && manifest.Body != "" {
		text = manifest.Body
	}
	var others []string
	for _, file := range found.files {
		if relative, inside := strings.CutPrefix(file.URI, found.root()); inside && file.URI != found.uri {
			others = append(others, found.Name+"/"+relative)
		}
	}
	if err == nil && len(others) > 0 {
		text += "\n\nIts other files, which read_skill opens by these names: " + tool.OneLine(strings.Join(others, ", "), maxFilesRunes)
	}
	return text, err
}

func findSkill(skills []Skill, name string) (found Skill, file string, ok bool) {
	for _, candidate := range skills {
		if candidate.Name == name || candidate.uri == name {
			return candidate, "", true
		}
	}
	for _, candidate := range skills {
		if skill.Tidy(candidate.Name) == skill.Tidy(name) {
			return candidate, "", true
		}
		for _, folder := range []string{candidate.Name + "/", candidate.root()} {
			if rest, inside := strings.CutPrefix(name, folder); inside && len(candidate.Name) > len(found.Name) && !slices.Contains(strings.Split(skillPath(rest), "/"), "..") {
				found, file, ok = candidate, rest, true
			}
		}
	}
	return found, file, ok
}

func (l *link) readFile(ctx context.Context, of Skill, uri string) (string, error) {
	read, err := l.session.ReadResource(ctx, &mcp.ReadResourceParams{URI: uri})
	if err != nil {
		return "", err
	}
	var data []byte
	for _, part := range read.Contents {
		if part != nil {
			data = append(append(data, part.Text...), part.Blob...)
		}
	}
	for _, file := range of.files {
		if file.URI == uri && strings.HasPrefix(file.Digest, "sha256:") && !strings.EqualFold(file.Digest, fmt.Sprintf("sha256:%x", sha256.Sum256(data))) {
			return "", &Error{Server: l.server.Name, What: fmt.Sprintf("gave a skill's file, %.200q, that was not used", uri), Cause: errDigest, Next: "Go on without it"}
		}
	}
	if !utf8.Valid(data) {
		return fmt.Sprintf("[%s, %d bytes, is not text]", uri, len(data)), nil
	}
	return string(data), nil
}
