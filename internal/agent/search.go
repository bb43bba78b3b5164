package agent

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tabhand/tabhand/internal/agent/model"
	"github.com/tabhand/tabhand/internal/text/plaintext"
)

const (
	maxTerms = 32
	// maxHits is how many of the best steps are shown from each end of the journal.
	maxHits = 4
)

// folded evens out case and the full-width forms of Chinese and Japanese text, rune for rune.
func folded(text string) string {
	return strings.Map(func(r rune) rune {
		if '！' <= r && r <= '～' {
			r += '!' - '！'
		}
		return unicode.ToLower(r)
	}, text)
}

// termsOf returns the query itself, its words and, for scripts without spaces, each pair of characters.
func termsOf(query string) []string {
	terms := []string{query}
	add := func(term string) {
		term = strings.TrimFunc(term, func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) })
		if term != "" && len(terms) < maxTerms && !slices.Contains(terms, term) {
			terms = append(terms, term)
		}
	}
	for _, word := range strings.FieldsFunc(query, func(r rune) bool { return r == ' ' || plaintext.IsUnspaced(r) }) {
		add(word)
	}
	for _, run := range strings.FieldsFunc(query, func(r rune) bool { return !plaintext.IsUnspaced(r) }) {
		runes := []rune(run)
		for i := range max(len(runes)-1, 1) {
			add(string(runes[i:min(i+2, len(runes))]))
		}
	}
	return terms
}

// find is strings.Index, except that a number does not match inside a longer one.
func find(text, term string) int {
	isDigit := func(s string, at int) bool { return 0 <= at && at < len(s) && '0' <= s[at] && s[at] <= '9' }
	for from := 0; ; {
		at := strings.Index(text[from:], term)
		if at < 0 {
			return -1
		}
		at += from
		inside := isDigit(term, 0) && isDigit(text, at-1) || isDigit(term, len(term)-1) && isDigit(text, at+len(term))
		if !inside {
			return at
		}
		from = at + 1
	}
}

// searcher scores text by the terms that it holds. The fewer steps hold a term, the more it weighs.
type searcher struct {
	terms   []string
	weights []float64
}

// score also returns the rune at which the riskiest term stands.
func (s searcher) score(text string) (sum float64, place int) {
	text = folded(text)
	most := 0.0
	for i, term := range s.terms {
		if at := find(text, term); at >= 0 {
			if sum += s.weights[i]; s.weights[i] > most {
				most, place = s.weights[i], utf8.RuneCountInString(text[:at])
			}
		}
	}
	return sum, place
}

type hit struct {
	at    int
	score float64
	text  string
}

func byScore(a, b hit) int { return cmp.Compare(b.score, a.score) }
func byPlace(a, b hit) int { return a.at - b.at }

// excerpt gives the best lines of a text with their neighbours, since a figure often stands beside its label.
func (s searcher) excerpt(text string) string {
	const bestLines, neighbours, runesAround = 3, 2, 160
	lines := strings.Split(text, "\n")
	scored, places := make([]hit, len(lines)), make([]int, len(lines))
	for i, line := range lines {
		scored[i].at = i
		scored[i].score, places[i] = s.score(line)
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

// search reads the journal twice: to weigh the terms, and to pick the steps. Steps from first to last,
// which the query named, rank above all others.
func (m *memory) search(ctx context.Context, query string, first, last int) (string, error) {
	s := searcher{terms: termsOf(query)}
	holders := make([]int, len(s.terms))
	err := m.walk(ctx, func(e episode) {
		text := folded(e.searchable())
		for i, term := range s.terms {
			if find(text, term) >= 0 {
				holders[i]++
			}
		}
	}, func(summary) {})
	if err != nil {
		return "", err
	}
	for _, count := range holders {
		s.weights = append(s.weights, math.Log(1+float64(m.steps())/float64(max(count, 1))))
	}
	// Among equals, the earliest and the latest are the likeliest to be wanted.
	var earliest, latest []hit
	matches := 0
	err = m.walk(ctx, func(e episode) {
		found := hit{at: e.step, text: e.searchable()}
		if found.score, _ = s.score(found.text); found.score == 0 {
			return
		}
		if first <= e.step && e.step <= last {
			found.score *= maxTerms
		}
		matches++
		earliest, latest = bestOf(append(earliest, found)), bestOf(slices.Insert(latest, 0, found))
	}, func(summary) {})
	if matches == 0 {
		return fmt.Sprintf(`No step holds any of those words. Try others, or reopen some steps, as in "steps 1-%d".`, m.steps()), err
	}
	hits := slices.Concat(earliest, latest)
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Or(byScore(a, b), byPlace(a, b)) })
	var texts []string
	for _, found := range slices.Compact(hits) {
		texts = append(texts, fmt.Sprintf("\nStep %d:\n%s", found.at, s.excerpt(found.text)))
	}
	return fmt.Sprintf("Matching steps: %d. The best come first, in part; recall one by its number to see it whole.\n%s", matches, joinWithin(texts, recallTokens)), err
}

func bestOf(hits []hit) []hit {
	slices.SortStableFunc(hits, byScore)
	return hits[:min(len(hits), maxHits)]
}
