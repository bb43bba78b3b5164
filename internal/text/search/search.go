// Package search finds the terms of a query in texts, and ranks the texts by BM25. It keeps no index, so
// the texts can be streamed past it.
package search

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// saturation is BM25's k1: how soon more of the same term stops counting.
	saturation = 1.2
	// What a term counts for at the start of a longer word, and further inside one.
	prefixWeight, innerWeight = 0.4, 0.1
	// shortestPart keeps "set" from finding "settle".
	shortestPart = 4
)

// Text is a text made ready for searching. An offset means the same in both of its forms.
type Text struct{ cased, lower string }

// NewText prepares a text.
func NewText(text string) Text {
	cased := strings.Map(func(r rune) rune {
		if '！' <= r && r <= '～' {
			return r + '!' - '！'
		}
		if lower := unicode.ToLower(r); utf8.RuneLen(lower) != utf8.RuneLen(r) {
			return lower
		}
		return r
	}, text)
	return Text{cased, strings.ToLower(cased)}
}

// Words returns the text's words and numbers, folded. In a script without spaces each character is one.
func (t Text) Words() (words []string) {
	for start, end := 0, 0; start < len(t.cased); start = end {
		end = nextEdge(t.cased, start+1)
		if r, _ := utf8.DecodeRuneInString(t.cased[start:]); unicode.IsLetter(r) || unicode.IsDigit(r) {
			words = append(words, t.lower[start:end])
		}
	}
	return words
}

// Count says how often the text holds a folded term, with any ending, and at which rune it first does.
// A part of a word counts for less, and a part of a number for nothing.
func (t Text) Count(term string) (count float64, place int) {
	stem := Stem(term)
	common := stem // What all the term's forms begin with: "copy" has "copies".
	if len(stem) > 1 {
		common = strings.TrimSuffix(stem, "y")
	}
	for at := 0; common != ""; at += len(common) {
		next := strings.Index(t.lower[at:], common)
		if next < 0 {
			break
		}
		at += next
		weight := t.weigh(stem, at)
		if count == 0 && weight > 0 {
			place = utf8.RuneCountInString(t.lower[:at])
		}
		count += weight
	}
	return count, place
}

func (t Text) weigh(stem string, from int) float64 {
	to := min(from+len(stem), len(t.lower))
	splitsNumber := func(at int) bool {
		return 0 < at && at < len(t.lower) && unicode.IsDigit(rune(t.lower[at-1])) && unicode.IsDigit(rune(t.lower[at]))
	}
	starts := isEdge(t.cased, from)
	switch {
	case starts && Stem(t.lower[from:nextEdge(t.cased, to)]) == stem:
		return 1
	case utf8.RuneCountInString(stem) < shortestPart || !strings.HasPrefix(t.lower[from:], stem) || splitsNumber(from) || splitsNumber(to):
		return 0
	case starts:
		return prefixWeight
	}
	return innerWeight
}

// Saturate turns a term's count in a document into its match, from 0 to 1.
func Saturate(count float64) float64 { return count / (count + saturation) }

// Rank scores documents, given how well each matches each term. It also returns the terms' weights: the
// fewer documents hold a term, the more it weighs.
func Rank(matches [][]float64, terms int) (scores, weights []float64) {
	scores, weights = make([]float64, len(matches)), make([]float64, terms)
	for term := range terms {
		holders := 0.0
		for _, document := range matches {
			holders += math.Ceil(document[term])
		}
		weights[term] = math.Log(1 + (float64(len(matches))-holders+0.5)/(holders+0.5))
		for i, document := range matches {
			scores[i] += weights[term] * document[term]
		}
	}
	return scores, weights
}
