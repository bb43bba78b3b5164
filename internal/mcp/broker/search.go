package broker

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tabhand/tabhand/internal/text/plaintext"
)

// The constants of BM25, and what a match counts for.
const (
	saturation    = 1.2
	lengthEffect  = 0.6
	kinWeight     = 0.6
	foreignWeight = 0.8
	prefixWeight  = 0.4
	// shortestPrefix keeps "set" from finding "settle".
	shortestPrefix = 4
	// weakest is the share of the best score under which a match is left out.
	weakest = 0.15

	maxQueryBytes, maxFieldBytes = 1000, 8000
	fieldCount                   = 4
)

// document is the weight of each term in each of a tool's fields.
type document [fieldCount]struct {
	counts map[string]float64
	length float64
}

// fieldWeights are those of the name, the title and server, the description, and the arguments.
func fieldWeights() [fieldCount]float64 { return [fieldCount]float64{4, 1.5, 1, 0.4} }

// Search returns the tools that best fit a query, the best first, and none that does not fit at all.
// It ranks by BM25F. A tool whose name is the query comes first.
func Search(offered []Tool, query string, most int) []Tool {
	query = strings.TrimSpace(query[:min(len(query), maxQueryBytes)])
	index := indexOf(offered)
	scores := make([]float64, len(offered))
	for _, meanings := range index.meanings(query) {
		// A word of the query counts once for a tool, by whichever of its meanings fits best, and is
		// as common as all of them together.
		best := map[int]float64{}
		for term, weight := range meanings {
			for tool, count := range index[term] {
				best[tool] = max(best[tool], weight*count/(count+saturation))
			}
		}
		rarity := math.Log(1 + (float64(len(offered)-len(best))+0.5)/(float64(len(best))+0.5))
		for tool, score := range best {
			scores[tool] += rarity * score
		}
	}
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
	var found []Tool
	for _, i := range order[:max(0, min(len(order), most))] {
		found = append(found, offered[i])
	}
	return found
}

// index gives, for each term, its weighted count in each tool that holds it.
type index map[string]map[int]float64

func indexOf(offered []Tool) index {
	documents := make([]document, len(offered))
	var average [fieldCount]float64
	for i, tool := range offered {
		for f, text := range [fieldCount]string{tool.Name, tool.Server + " " + tool.Title, tool.Description, argumentText(tool.Input)} {
			field := &documents[i][f]
			field.counts = map[string]float64{}
			terms(text[:min(len(text), maxFieldBytes)], func(term string, weight float64) {
				field.counts[term] += weight
				field.length += weight
			})
			average[f] += field.length / float64(len(offered))
		}
	}
	all, weights := index{}, fieldWeights()
	for i, fields := range documents {
		for f, field := range fields {
			for term, count := range field.counts {
				if all[term] == nil {
					all[term] = map[int]float64{}
				}
				all[term][i] += weights[f] * count / (1 - lengthEffect + lengthEffect*field.length/average[f])
			}
		}
	}
	return all
}

// meanings returns, for each distinct term of a query, the terms that may stand for it, with weights.
func (x index) meanings(query string) (all []map[string]float64) {
	asked := map[string]float64{}
	terms(query, func(term string, weight float64) { asked[term] = weight })
	kin, inner := map[string][]string{}, map[string]bool{}
	for line := range strings.Lines(kindred) {
		group := strings.Fields(line)
		var stems []string
		for _, word := range group {
			terms(word, func(term string, weight float64) {
				switch {
				case weight < 1:
				case plaintext.IsASCII(word) || strings.HasSuffix(word, term):
					stems = append(stems, term)
				case strings.Contains(query, word): // Who asks for 文件夹, a folder, does not mean 文件, a file.
					inner[term] = strings.Count(query, term) == strings.Count(query, word)
				}
			})
		}
		for _, term := range stems {
			kin[term] = append(kin[term], stems...)
		}
	}
	for _, term := range slices.Sorted(maps.Keys(asked)) {
		meanings := map[string]float64{}
		if len(term) >= shortestPrefix && plaintext.IsASCII(term) {
			for other := range x {
				if strings.HasPrefix(other, term) {
					meanings[other] = prefixWeight
				}
			}
		}
		for _, other := range kin[term] {
			switch {
			case inner[term]:
			case plaintext.IsASCII(term) == plaintext.IsASCII(other):
				meanings[other] = kinWeight
			default:
				meanings[other] = foreignWeight
			}
		}
		meanings[term] = asked[term]
		all = append(all, meanings)
	}
	return all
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
