package server

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.yaml.in/yaml/v3"

	"github.com/tabhand/tabhand/internal/skill"
	"github.com/tabhand/tabhand/internal/text/charset"
	"github.com/tabhand/tabhand/internal/tool"
)

// A prompt and skills make tabhand a domain agent for another broker. Skills are read when they are asked for.
const (
	rolePrompt      = "browser"
	skillsExtension = "io.modelcontextprotocol/skills"
	skillScheme     = "skill:///"
)

//go:embed role.md
var role string

// skillEntry is a skill as the skills extension lists it.
type skillEntry struct {
	URI         string         `json:"uri"`
	Frontmatter map[string]any `json:"frontmatter"`
	Resources   []skillFile    `json:"resources"`
}

type skillFile struct {
	URI    string `json:"uri"`
	Digest string `json:"digest"`
	Size   int    `json:"size"`
}

type skillParams struct {
	mcp.ParamsBase
	URI string `json:"uri,omitempty"`
}

type skillList struct {
	mcp.ResultBase
	Skills []skillEntry `json:"skills"`
}

type oneSkill struct {
	mcp.ResultBase
	Skill skillEntry `json:"skill"`
}

func capabilities() *mcp.ServerCapabilities {
	return &mcp.ServerCapabilities{
		Tools: &mcp.ToolCapabilities{ListChanged: true}, Prompts: &mcp.PromptCapabilities{}, Resources: &mcp.ResourceCapabilities{},
		Logging:    &mcp.LoggingCapabilities{}, //nolint:staticcheck // Clients of the older protocols set a level.
		Extensions: map[string]any{skillsExtension: map[string]any{}},
	}
}

func (s *Server) offerDomain() {
	const about = "Does errands in the person's own logged-in browser"
	s.sdk.AddPrompt(&mcp.Prompt{Name: rolePrompt, Description: about}, func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return &mcp.GetPromptResult{Description: about, Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: role}}}}, nil
	})
	s.sdk.AddReceivingMiddleware(s.offerSkills)
	// Adding fails only for the name of a standard method.
	_ = mcp.AddReceivingCustomMethod(s.sdk, "skills/list", func(context.Context, *mcp.ServerSession, *skillParams) (*skillList, error) {
		list := &skillList{Skills: []skillEntry{}}
		for _, listed := range s.skills() {
			list.Skills = append(list.Skills, s.skillEntry(listed))
		}
		return list, nil
	})
	_ = mcp.AddReceivingCustomMethod(s.sdk, "skills/get", func(_ context.Context, _ *mcp.ServerSession, params *skillParams) (*oneSkill, error) {
		for _, listed := range s.skills() {
			if params != nil && params.URI == skillURI(listed.Name, skill.ManifestFile) {
				return &oneSkill{Skill: s.skillEntry(listed)}, nil
			}
		}
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "There is no such skill; skills/list gives their URIs."}
	})
}

// offerSkills brings the resources up to date for a client that asks for them.
func (s *Server) offerSkills(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if method != "resources/list" && method != "resources/read" {
			return next(ctx, method, request)
		}
		s.resources.Lock()
		defer s.resources.Unlock()
		s.sdk.RemoveResources(s.resources.uris...)
		s.resources.uris = nil
		for _, listed := range s.skills() {
			s.addSkillFile(listed.Name, skill.ManifestFile, mcp.Resource{Name: listed.Name, Description: listed.Description, MIMEType: "text/markdown"})
			// The steps are not listed, so that no client takes them for a second skill.
			if method == "resources/read" {
				s.addSkillFile(listed.Name, skill.StepsFile, mcp.Resource{Name: listed.Name, MIMEType: "application/yaml"})
			}
		}
		return next(ctx, method, request)
	}
}

func (s *Server) addSkillFile(name, file string, resource mcp.Resource) {
	resource.URI = skillURI(name, file)
	s.resources.uris = append(s.resources.uris, resource.URI)
	s.sdk.AddResource(&resource, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		text, err := s.readSkillFile(name, file)
		if err != nil {
			return nil, mcp.ResourceNotFoundError(resource.URI)
		}
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: resource.URI, MIMEType: resource.MIMEType, Text: text}}}, nil
	})
}

// skills returns the sound skills, for a client that has a tool to use them with.
func (s *Server) skills() (sound []skill.Entry) {
	s.refresh()
	if s.options.Skills == "" || !s.isOffered(tool.ExecuteTask) && !s.isOffered("browser_act") {
		return nil
	}
	all, _ := s.options.Skills.List() // `tabhand skills` says what is wrong with them.
	for _, listed := range all {
		if listed.Problem == "" && skill.CheckName(listed.Name) == nil {
			sound = append(sound, listed)
		}
	}
	return sound
}

func (s *Server) skillEntry(listed skill.Entry) skillEntry {
	entry := skillEntry{URI: skillURI(listed.Name, skill.ManifestFile), Frontmatter: map[string]any{"name": listed.Name, "description": listed.Description}}
	for _, file := range []string{skill.ManifestFile, skill.StepsFile} {
		text, err := s.readSkillFile(listed.Name, file)
		if err != nil {
			continue
		}
		entry.Resources = append(entry.Resources, skillFile{skillURI(listed.Name, file), fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))), len(text)})
		if parts := strings.SplitN("\n"+text, "\n---", 3); file == skill.ManifestFile && len(parts) == 3 {
			entry.Frontmatter = frontmatter(parts[1], entry.Frontmatter)
		}
	}
	return entry
}

// frontmatter returns all that a skill's author wrote, or else what tabhand reads of it.
func frontmatter(text string, read map[string]any) map[string]any {
	whole := maps.Clone(read)
	if yaml.Unmarshal([]byte(text), &whole) != nil {
		return read
	}
	if _, err := json.Marshal(whole); err != nil {
		return read
	}
	return whole
}

func (s *Server) readSkillFile(name, file string) (string, error) {
	dir, err := s.options.Skills.Dir(name)
	if err != nil {
		return "", err
	}
	data, err := os.ReadFile(filepath.Join(dir, file))
	if err != nil {
		return "", err
	}
	text, _, err := charset.Decode(data)
	return text, err
}

func skillURI(name, file string) string { return skillScheme + name + "/" + file }
