package model

import (
	"strings"
	"testing"

	"github.com/tabhand/tabhand/internal/config"
)

func TestSettingsAsPeopleWriteThem(t *testing.T) {
	for want, spellings := range map[string][]config.Model{
		"https://api.openai.com/v1/responses":                                      {{Name: "gpt-6-astra"}, {BaseURL: "api.openai.com"}, {BaseURL: ` "https://api.openai.com/v1/" `}},
		"https://api.openai.com/v1/chat/completions":                               {{Name: "o3", API: "Chat"}, {BaseURL: "https://api.openai.com/v1/chat/completions"}},
		"https://api.anthropic.com/v1/messages":                                    {{Name: "claude-sonnet-5-5"}, {BaseURL: "https://api.anthropic.com"}, {BaseURL: "https://api.anthropic.com/v1"}},
		"https://example.com/anthropic/v1/messages":                                {{BaseURL: "https://example.com/anthropic"}},
		"http://localhost:11434/v1/chat/completions":                               {{BaseURL: "localhost:11434"}, {BaseURL: "http://localhost:11434/v1/chat/completions/"}},
		"https://openrouter.ai/api/v1/chat/completions":                            {{Name: "gpt-6", APIKey: "sk-or-v1-1"}, {BaseURL: "https://openrouter.ai"}},
		"https://generativelanguage.googleapis.com/v1beta/openai/chat/completions": {{Name: "gemini-3-flash"}},
		"https://example.com/api/paas/v4/chat/completions?api-version=1":           {{BaseURL: "https://example.com/api/paas/v4/?api-version=1"}},
	} {
		for _, settings := range spellings {
			if settings.Name == "" {
				settings.Name = "m"
			}
			if e, err := resolve(settings); err != nil || e.url(habits{api: e.api}).String() != want {
				t.Errorf("%+v gives %+v, %v; want %s", settings, e, err, want)
			}
		}
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	for setting, settings := range map[string]config.Model{
		"Set LLM_MODEL_NAME":  {BaseURL: "https://example.com"},
		"Set LLM_BASE_URL":    {Name: "gpt-oss:20b"},
		"LLM_BASE_URL is not": {Name: "m", BaseURL: "ftp://" + testKey},
		"LLM_API is":          {Name: "gpt-6", API: testKey, APIKey: testKey},
		"LLM_API_KEY holds":   {Name: "gpt-6", APIKey: testKey + "\nX-Other: 1"},
	} {
		if _, err := resolve(settings); KindOf(err) != Misconfigured || !strings.Contains(err.Error(), setting) || strings.Contains(err.Error(), testKey) {
			t.Errorf("want %q, got %v", setting, err)
		}
	}
}
