package model

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strings"

	"github.com/tabhand/tabhand/internal/config"
)

// The APIs, as LLM_API and Message.RawAPI name them.
const (
	apiChat      = "chat"
	apiResponses = "responses"
	apiAnthropic = "anthropic"
)

const (
	hostOpenAI     = "api.openai.com"
	hostAnthropic  = "api.anthropic.com"
	hostGemini     = "generativelanguage.googleapis.com"
	hostOpenRouter = "openrouter.ai"
)

var (
	versionSegment = regexp.MustCompile(`/v\d[^/]*(/|$)`)
	openAIName     = regexp.MustCompile(`^(gpt-|o)\d`)
)

// endpoint is where a model lives, worked out from settings as people write them.
type endpoint struct {
	name, key, api string
	base           url.URL
	// roots are the paths under which the API's route may lie, the likeliest first.
	roots []string
}

func misconfigured(format string, args ...any) error {
	return &Error{Kind: Misconfigured, Message: fmt.Sprintf(format, args...)}
}

func resolve(settings config.Model) (endpoint, error) {
	e := endpoint{
		name: unquote(settings.Name),
		key:  strings.TrimPrefix(unquote(settings.APIKey), "Bearer "),
		api:  strings.ToLower(unquote(settings.API)),
	}
	switch {
	case e.name == "":
		return e, misconfigured("No model is named. Set LLM_MODEL_NAME.")
	case e.api != "" && dialectOf(e.api) == nil:
		return e, misconfigured("LLM_API is %q. Set it to chat, responses or anthropic, or leave it out.", e.redact(e.api))
	case strings.ContainsFunc(e.key, func(r rune) bool { return r < ' ' || r > '~' }):
		return e, misconfigured("LLM_API_KEY holds a line break or a character that no key has. Copy the key again.")
	}
	address := cmp.Or(unquote(settings.BaseURL), e.defaultHost())
	if address == "" {
		return e, misconfigured("The provider of the model %q is not known. Set LLM_BASE_URL, such as http://localhost:11434/v1.", e.redact(e.name))
	}
	base, err := url.Parse(withScheme(address))
	if err != nil || base.Hostname() == "" || (base.Scheme != "http" && base.Scheme != "https") {
		// The value is not quoted: it may be a key that was pasted into the wrong setting.
		return e, misconfigured("LLM_BASE_URL is not an http or https address. Set it to one, such as https://api.openai.com/v1.")
	}
	e.base = *base
	path := strings.TrimRight(base.Path, "/")
	for _, api := range []string{apiChat, apiResponses, apiAnthropic} {
		if root, pasted := strings.CutSuffix(path, dialectOf(api).route()); pasted {
			e.api, e.roots = cmp.Or(e.api, api), []string{root}
			return e, nil
		}
	}
	e.api = cmp.Or(e.api, inferAPI(e.host(), path))
	e.roots = likelyRoots(e.api, e.host(), path)
	return e, nil
}

func unquote(setting string) string { return strings.Trim(setting, " \t\r\n\"'\ufeff") }

// defaultHost answers only where one provider is plainly meant, since the key is sent there.
func (e endpoint) defaultHost() string {
	switch {
	case strings.HasPrefix(e.key, "sk-or-"):
		return hostOpenRouter
	case strings.HasPrefix(e.name, "claude-"):
		return hostAnthropic
	case strings.HasPrefix(e.name, "gemini-"):
		return hostGemini
	case openAIName.MatchString(e.name):
		return hostOpenAI
	}
	return ""
}

func withScheme(address string) string {
	if strings.Contains(address, "://") {
		return address
	}
	if u, err := url.Parse("//" + address); err == nil {
		if ip := net.ParseIP(u.Hostname()); u.Hostname() == "localhost" || ip.IsLoopback() || ip.IsPrivate() {
			return "http://" + address
		}
	}
	return "https://" + address
}

func inferAPI(host, path string) string {
	switch {
	case host == hostAnthropic, strings.HasSuffix(strings.TrimSuffix(path, "/v1"), "/anthropic"):
		return apiAnthropic
	case host == hostOpenAI, strings.HasSuffix(host, "."+hostOpenAI):
		return apiResponses
	}
	return apiChat
}

func likelyRoots(api, host, path string) []string {
	if host == hostGemini && !strings.HasSuffix(path, "/openai") {
		return []string{"/v1beta/openai"}
	}
	if path == "" {
		switch {
		case host == hostOpenRouter:
			return []string{"/api/v1"}
		case host == "api.groq.com", strings.HasSuffix(host, ".openai.azure.com"):
			return []string{"/openai/v1"}
		case strings.HasPrefix(host, "dashscope") && strings.HasSuffix(host, ".aliyuncs.com"):
			return []string{"/compatible-mode/v1"}
		}
	}
	switch {
	case strings.HasSuffix(path, "/v1"), api != apiAnthropic && versionSegment.MatchString(path):
		return []string{path}
	case path == "", api == apiAnthropic:
		return []string{path + "/v1", path}
	}
	return []string{path, path + "/v1"}
}

func (e endpoint) host() string { return strings.ToLower(e.base.Hostname()) }

func (e endpoint) url(h habits) *url.URL {
	u := e.base
	u.Path, u.RawPath = e.roots[h.root]+dialectOf(h.api).route(), ""
	return &u
}

// shown is an address without the parts that may hold a credential.
func shown(u *url.URL) string { return u.Scheme + "://" + u.Host + u.Path }

// redact takes the key out of a text. A key too short to be a secret is a placeholder for a local
// server, and replacing it would garble the text.
func (e endpoint) redact(text string) string {
	const shortestSecret = 7
	if len(e.key) < shortestSecret {
		return text
	}
	return strings.ReplaceAll(text, e.key, "[key]")
}
