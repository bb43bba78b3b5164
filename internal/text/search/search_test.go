package search

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAQueryIsSplitIntoTerms(t *testing.T) {
	for query, want := range map[string]string{
		"getHTTPStatusForURLs":  "gethttpstatusforurls get http status for urls",
		"“Café”, read_file?":    "café read_file read file",
		"2026-01-22 ６１８.４２ e12": "2026-01-22 618.42 e12",
		"更新customer 金 文件夹":      "customer 更新 金 文件 件夹",
	} {
		if got := strings.Join(Terms(query), " "); got != want {
			t.Errorf("%q gave %q, want %q", query, got, want)
		}
	}
}

func TestWhatATermCountsFor(t *testing.T) {
	for _, c := range []struct {
		term, text string
		count      float64
		place      int
	}{
		{"creating", "It creates, or re-created", 2, 3},
		{"copy", "copies of a cop", 1, 0},
		{"status", "getHTTPStatus", 1, 7},
		{"github", "ＧｉｔＨｕｂ", 1, 0},
		{"istanbul", "İİ İstanbul", 1, 3},
		{"收盘", "今日收盘价", 1, 2},
		{"4711", "14711 47110 ORD4711", 1, 15},
		{"set", "settle", 0, 0},
		{"repo", "repository", prefixWeight, 0},
		{"price", "goldprice", innerWeight, 4},
		{"", "anything", 0, 0},
	} {
		if count, place := NewText(c.text).Count(c.term); count != c.count || place != c.place {
			t.Errorf("%q in %q counts %v at %d, want %v at %d", c.term, c.text, count, place, c.count, c.place)
		}
	}
}

func TestATextHoldsEachOfItsOwnTerms(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pieces := []string{" ", "-", "。", "file", "Copies", "URL", "y", "s", "é", "İ", "Ⱥ", "Ｑ", "7", "４２", "文", "件", "ー", "\xff"}
	for range 3000 {
		text := ""
		for range random.IntN(8) {
			text += pieces[random.IntN(len(pieces))]
		}
		for _, term := range Terms(text) {
			if count, _ := NewText(text).Count(term); count == 0 {
				t.Fatalf("%q is not found in %q", term, text)
			}
		}
	}
}

func TestRareTermsWeighMost(t *testing.T) {
	scores, _ := Rank([][]float64{{1, 0}, {1, 0}, {0, 1}, {0, 0}}, 2)
	if scores[2] <= scores[0] || scores[0] != scores[1] || scores[1] <= 0 || scores[3] != 0 {
		t.Errorf("the scores are %v", scores)
	}
}
