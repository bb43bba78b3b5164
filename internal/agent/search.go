package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tabhand/tabhand/internal/agent/model"
	"github.com/tabhand/tabhand/internal/text/plaintext"
	"github.com/tabhand/tabhand/internal/text/search"
)

const (
	maxTerms, maxQueryRunes = 32, 1000
	// maxHits is how many of the best steps are shown from each end of the journal.
	maxHits = 4
)

// match says how well a text holds each term, and where. Holding one twice counts for no more, so
// that a long page does not outrank the step that has the fact.
func match(text string, terms []string) (matches []float64, places []int) {
	prepared := search.NewText(text)
	for _, term := range terms {
		count, place := prepared.Count(term)
		matches, places = append(matches, min(count, 1)), append(places, place)
	}
	return matches, places
}

type hit struct {
	at    int
	score float64
}

func byScore(a, b hit) int { return cmp.Compare(b.score, a.score) }

// excerpt gives the best lines of a text with their neighbours, since a figure often stands beside its label.
func excerpt(text string, terms []string, weights []float64) string {
	const bestLines, neighbours, runesAround = 3, 2, 160
	lines := strings.Split(text, "\n")
	scored, places := make([]hit, len(lines)), make([]int, len(lines))
	for i, line := range lines {
		scored[i].at = i
		matches, at := match(line, terms)
		most := 0.0
		for t, weight := range weights {
			if scored[i].score += weight * matches[t]; weight*matches[t] > most {
				most, places[i] = weight*matches[t], at[t]
			}
		}
	}
	slices.SortStableFunc(scored, byScore)
	best := slices.DeleteFunc(scored[:min(len(scored), bestLines)], func(line hit) bool { return line.score == 0 })
	var shown []string
	for i, line := range lines {
		if slices.ContainsFunc(best, func(b hit) bool { return b.at-neighbours <= i && i <= b.at+neighbours }) {
			runes := []rune(line)
			from, to := max(places[i]-runesAround, 0), min(places[i]+2*runesAround, len(runes))
			shown = append(shown, strings.Repeat("…", min(from, 1))+string(runes[from:to])+strings.Repeat("…", min(len(runes)-to, 1)))
		}
	}
	return strings.Join(shown, "\n")
}

// searchable leaves out recall's own calls and results, which would match the query and nothing new.
func (e episode) searchable() string {
	var lines, recalls []string
	for _, one := range e.entries {
		one.Calls = slices.DeleteFunc(slices.Clone(one.Calls), func(call model.Call) bool {
			if call.Name == recallName {
				recalls = append(recalls, call.ID)
			}
			return call.Name == recallName
		})
		if !slices.Contains(recalls, one.CallID) {
			lines = append(lines, one.lines()...)
		}
	}
	return strings.Join(lines, "\n")
}

// search reads the journal twice: to rank the steps, and to quote the best. Steps from first to last,
// which the query named, rank above all others.
func (m *memory) search(ctx context.Context, query string, first, last int) (string, error) {
	terms := slices.Compact(append([]string{query}, search.Terms(plaintext.Shorten(query, maxQueryRunes))...))
	terms = terms[:min(len(terms), maxTerms)]
	var steps [][]float64
	err := m.walk(ctx, func(e episode) {
		matches, _ := match(e.searchable(), terms)
		steps = append(steps, matches)
	}, func(summary) {})
	scores, weights := search.Rank(steps, len(terms))
	var hits []hit
	for i, score := range scores {
		if first <= i+1 && i+1 <= last {
			score *= maxTerms
		}
		if score > 0 {
			hits = append(hits, hit{i + 1, score})
		}
	}
	if len(hits) == 0 || err != nil {
		return fmt.Sprintf(`No step holds any of those words. Try others, or reopen some steps, as in "steps 1-%d".`, m.steps()), err
	}
	// Among equals, the earliest and the latest are the likeliest to be wanted.
	best := bestOf(hits)
	slices.Reverse(hits)
	best = append(best, bestOf(hits)...)
	slices.SortFunc(best, func(a, b hit) int { return cmp.Or(byScore(a, b), a.at-b.at) })
	best = slices.Compact(best)
	texts := make([]string, len(best))
	err = m.walk(ctx, func(e episode) {
		if i := slices.IndexFunc(best, func(found hit) bool { return found.at == e.step }); i >= 0 {
			texts[i] = fmt.Sprintf("\nStep %d:\n%s", e.step, excerpt(e.searchable(), terms, weights))
		}
	}, func(summary) {})
	return fmt.Sprintf("Matching steps: %d. The best come first, in part; recall one by its number to see it whole.\n%s", len(hits), joinWithin(texts, recallTokens)), err
}

func bestOf(hits []hit) []hit {
	return slices.SortedStableFunc(slices.Values(hits), byScore)[:min(len(hits), maxHits)]
}
