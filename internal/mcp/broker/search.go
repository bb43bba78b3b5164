package broker

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/tabhand/tabhand/internal/text/plaintext"
	"github.com/tabhand/tabhand/internal/text/search"
)

const (
	// lengthEffect is BM25's b: how much less a match counts in a longer field.
	lengthEffect = 0.6
	// What a synonym, a translation and one Chinese character count for, beside the word asked for.
	synonymWeight, translationWeight, characterWeight = 0.6, 0.8, 0.25
	// weakest is the share of the best score under which a match is left out.
	weakest = 0.15

	maxQueryBytes, maxFieldBytes = 1000, 8000

	fillers = " a an the of to in on for and or is are it its this that with from by at as be i my me s please can do how what which" +
		" want need some tool tools 的 了 我 你 帮 把 请 吗 呢 一 个 下 是 在 和 "
)

// synonyms holds, a line each, words that tools and people use for the same thing. Most servers are
// described in English alone, so this is also how a query in Chinese finds them.
//
//go:embed synonyms.txt
var synonyms string

// Search returns the tools that best fit a query, the best first, and none that does not fit at all.
// A tool whose name is the query comes first.
func Search(offered []Tool, query string, most int) (found []Tool) {
	query = strings.TrimSpace(query[:min(len(query), maxQueryBytes)])
	words := meanings(norm.NFKC.String(query))
	scores, _ := search.Rank(matchTools(offered, words), len(words))
	var order []int
	floor := weakest * slices.Max(append(scores, 0))
	for i, tool := range offered {
		if query != "" && (strings.EqualFold(query, tool.Name) || strings.EqualFold(query, tool.Alias)) {
			scores[i] = math.Inf(1)
		}
		if scores[i] > floor {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	for _, i := range order[:max(0, min(len(order), most))] {
		found = append(found, offered[i])
	}
	return found
}

// matchTools says how well each tool holds each word, by whichever of its meanings fits best.
func matchTools(offered []Tool, words []map[string]float64) (matches [][]float64) {
	fields, lengths := make([][4]search.Text, len(offered)), make([][4]float64, len(offered))
	weights, average := [4]float64{4, 1.5, 1, 0.4}, [4]float64{}
	for i, tool := range offered {
		for f, text := range [4]string{tool.Name, tool.Server + " " + tool.Title, tool.Description, argumentText(tool.Input)} {
			fields[i][f] = search.NewText(norm.NFKC.String(text[:min(len(text), maxFieldBytes)]))
			lengths[i][f] = float64(max(len(fields[i][f].Words()), 1))
			average[f] += lengths[i][f] / float64(len(offered))
		}
	}
	for i := range offered {
		match := make([]float64, len(words))
		for w, word := range words {
			for term, worth := range word {
				sum := 0.0
				for f, text := range fields[i] {
					count, _ := text.Count(term)
					sum += weights[f] * count / (1 - lengthEffect + lengthEffect*lengths[i][f]/average[f])
				}
				match[w] = max(match[w], worth*search.Saturate(sum))
			}
		}
		matches = append(matches, match)
	}
	return matches
}

// meanings returns, for each word of a query, the terms that may stand for it, with what each is worth.
func meanings(query string) (words []map[string]float64) {
	terms, groups := search.Terms(query), map[string][]string{}
	for line := range strings.Lines(synonyms) {
		for word := range strings.FieldsSeq(line) {
			groups[search.Stem(word)] = append(groups[search.Stem(word)], strings.Fields(line)...)
			if runes := []rune(word); len(runes) > 2 && !plaintext.IsASCII(word) && strings.Contains(query, word) {
				// Who asks for 文件夹, a folder, does not mean 文件, a file.
				rest := strings.ReplaceAll(query, word, " ")
				terms = append(slices.DeleteFunc(terms, func(term string) bool { return strings.Contains(word, term) && !strings.Contains(rest, term) }), word)
			}
		}
	}
	for _, r := range query {
		if plaintext.IsUnspaced(r) && !slices.Contains(terms, string(r)) {
			terms = append(terms, string(r))
		}
	}
	for _, term := range terms {
		word := map[string]float64{}
		for _, other := range groups[search.Stem(term)] {
			if word[other] = translationWeight; plaintext.IsASCII(term) == plaintext.IsASCII(other) {
				word[other] = synonymWeight
			}
		}
		if word[term] = 1; len([]rune(term)) == 1 && !plaintext.IsASCII(term) {
			word[term] = characterWeight
		}
		if !strings.Contains(fillers, " "+term+" ") {
			words = append(words, word)
		}
	}
	return words
}

// argumentText returns the names, descriptions and choices of a tool's arguments.
func argumentText(input json.RawMessage) string {
	var schema struct {
		Properties map[string]struct {
			Description string `json:"description"`
			Enum        []any  `json:"enum"`
		} `json:"properties"`
	}
	_ = json.Unmarshal(input, &schema) // What can be read of it is searched.
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		parts = append(parts, name, schema.Properties[name].Description)
		for _, choice := range schema.Properties[name].Enum {
			if text, ok := choice.(string); ok {
				parts = append(parts, text)
			}
		}
	}
	return strings.Join(parts, " ")
}
