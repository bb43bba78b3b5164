package model

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tabhand/tabhand/internal/text/plaintext"
)

const (
	// defaultMaxTokens goes only to Anthropic's API, which requires a limit.
	defaultMaxTokens = 16384
	minMaxTokens     = 1024
)

// habits is what a client has learnt from its server's refusals.
type habits struct {
	api       string
	root      int
	maxTokens int
	set       habit
}

type habit uint

const (
	noStreamOptions habit = 1 << iota
	noCacheKey
	noStore
	noInclude
	noStream
	// noAutoCache marks the last block for caching, in place of the whole request.
	noAutoCache
	noCacheMarks
	// noReasoning asks a model not to reason, which some need in order to call tools over chat.
	noReasoning
	// forceEcho supplies reasoning even for messages that have none that is valid.
	forceEcho
	// fakeSignatures gives Gemini its documented stand-in for calls that it did not sign.
	fakeSignatures
	noEcho
	imagesApart
	noImages
)

func (h habits) has(x habit) bool { return h.set&x != 0 }

// optionalParameter is a part of the request that the client can do without. Temperature, tool_choice
// and thinking are never sent at all, since each is refused by some current model.
type optionalParameter struct {
	habit habit
	apis  []string
	names []string
}

func optionalParameters() []optionalParameter {
	return []optionalParameter{
		{noStreamOptions, []string{apiChat}, []string{"stream_options"}},
		{noCacheKey, []string{apiChat, apiResponses}, []string{"prompt_cache_key"}},
		{noAutoCache, []string{apiChat, apiAnthropic}, []string{"cache_control"}},
		{noStore, []string{apiResponses}, []string{"store"}},
		{noInclude, []string{apiResponses}, []string{"include"}},
		{noStream, []string{apiChat, apiResponses, apiAnthropic}, []string{"stream", "stream_options"}},
	}
}

var (
	nonWord = regexp.MustCompile(`\W+`)
	number  = regexp.MustCompile(`\b\d{4,6}\b`)
)

// adapt reads a refusal, and returns habits that may avoid it with a description of the change, or
// with "" if it knows none. Each change is made once, so adapting comes to an end. Providers have no
// codes for these refusals, only words.
func adapt(p prompt, f *failure, roots int) (habits, string) {
	h := p.habits
	said := strings.ToLower(f.said + " " + f.tags)
	says := func(phrases ...string) bool { return plaintext.ContainsAny(said, phrases...) }
	learn := func(x habit) bool {
		fresh := !h.has(x)
		h.set |= x
		return fresh
	}
	hasImages := slices.ContainsFunc(p.messages, func(m Message) bool { return len(m.Images) > 0 })
	hasReplies := slices.ContainsFunc(p.messages, func(m Message) bool { return m.Role == Assistant })

	// Local servers refuse images with a 500, and routers with a 404.
	if f.status == 0 || f.status == http.StatusTooManyRequests || !slices.Contains([]Kind{Refused, NotFound, Unavailable}, f.kind) {
		return h, ""
	}
	if f.kind == Refused {
		words := nonWord.Split(said, -1)
		// Names such as "store" are also ordinary words, and count only beside a word of refusal.
		refuses := says("support", "unknown", "unrecognized", "unexpected", "extra", "permitted", "allowed", "parameter", "verified")
		for _, o := range optionalParameters() {
			named := slices.Contains(words, o.names[0]) && (refuses || strings.Contains(o.names[0], "_"))
			if named && slices.Contains(o.apis, h.api) && learn(o.habit) {
				return h, "leave out " + o.names[0]
			}
		}
		echoed := hasReplies && says("reasoning", "thinking", "signature", "encrypted", "extra_content")
		switch {
		case h.api == apiAnthropic && says("cache_control") && learn(noCacheMarks):
			return h, "leave out cache marks"
		case h.api == apiAnthropic && says("max_tokens") && smallerLimit(said, h.maxTokens) > 0:
			h.maxTokens = smallerLimit(said, h.maxTokens)
			return h, "lower max_tokens"
		case h.api == apiResponses && says("encrypted content is not supported") && learn(noInclude):
			return h, "leave out include"
		case h.api == apiChat && says("reasoning_effort") && says("none") && learn(noReasoning):
			return h, "turn reasoning off"
		case h.api == apiChat && h.has(noReasoning) && says("reasoning_effort"):
			h.api = apiResponses
			return h, "use the Responses API"
		case echoed && says("thought_signature") && says("missing") && learn(fakeSignatures):
			return h, "fill in signatures"
		case echoed && says("passed back", "is missing", "missing `reasoning_content`") && learn(forceEcho):
			return h, "fill in reasoning"
		case echoed && !says("reasoning_effort") && learn(noEcho):
			return h, "leave out earlier reasoning"
		case hasImages && h.api == apiResponses && says("output") && learn(imagesApart):
			return h, "send images apart from tool results"
		}
	}
	switch {
	case hasImages && says("image", "vision", "multimodal", "multi-modal", "content must be a string") &&
		(f.kind == Refused || says("support", "missing data")) && learn(noImages):
		return h, "leave out images"
	case h.api == apiChat && f.kind != Unavailable && says("/responses", "responses api"):
		h.api = apiResponses
		return h, "use the Responses API"
	case f.kind == NotFound && !strings.Contains(strings.ToLower(f.said), "model") && h.root+1 < roots:
		h.root++
		return h, "try another path"
	}
	return h, ""
}

// smallerLimit finds the limit that a refusal of max_tokens names, or returns zero.
func smallerLimit(said string, sent int) int {
	for _, digits := range number.FindAllString(said, -1) {
		if n, _ := strconv.Atoi(digits); n >= minMaxTokens && n < sent {
			return n
		}
	}
	return 0
}
