package pdf

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const (
	rules3x3 = "70 712 m 370 712 l 70 696 m 370 696 l 70 684 m 370 684 l 70 670 m 370 670 l " +
		"70 670 m 70 712 l 170 670 m 170 712 l 270 670 m 270 712 l 370 670 m 370 712 l S\n"
	table3x3 = "| Name | Qty | Price |\n| --- | --- | --- |\n| Tea pot | 1 | 2.50 |\n| a\\|b | 2 | 3.00 |"
)

func cells3x3() string {
	return column(72, 700, "Name", "Tea pot", "a|b") + column(172, 700, "Qty", "1", "2") + column(272, 700, "Price", "2.50", "3.00")
}

func TestLayout(t *testing.T) {
	left := []string{"The first column runs on and on", "for a few lines of about the same", "length until it comes to its very", "end."}
	right := []string{"Then the second column takes up", "the tale and carries it on for as", "long as there is any to be told."}
	for _, c := range []struct{ name, content, want string }{
		{"headings by size", set("B", 20, 72, 740, "Title") + set("B", 14, 72, 710, "Part") + at(72, 690, "Some words of the body.") + set("B", 10, 72, 660, "Aside"),
			"# Title\n\n## Part\n\nSome words of the body.\n\n### Aside"},
		{"spaces that are only gaps", "BT/F 10 Tf 72 700 Td[(W)80(ord)-300(next)]TJ ET", "Word next"},
		{"a power", "BT/F 10 Tf 72 700 Td(10)Tj/F 7 Tf 4 Ts(-6)Tj/F 10 Tf 0 Ts( per m)Tj/F 7 Tf 4 Ts(2)Tj ET", "10^-6 per m2"},
		{"short lines stay lines", column(72, 700, "Jo Bloggs", "1 High Street", "Leeds"), "Jo Bloggs\n1 High Street\nLeeds"},
		{"hyphens", column(72, 700, "a document is of the kind called well-", "known, and there is one more docu-", "ment."),
			"a document is of the kind called well-known, and there is one more document."},
		{"lists", at(72, 700, `\225`) + at(90, 700, "One") + at(90, 688, `\225`) + at(108, 688, "Inner") + at(72, 676, "2.") + at(90, 676, "Two"), "- One\n    - Inner\n2. Two"},
		{"drawn bullets", "62 701 4 4 re f 62 689 4 4 re f\n" + column(72, 700, "One", "Two"), "- One\n- Two"},
		{"a ruled table", rules3x3 + cells3x3(), table3x3},
		{"an aligned table among text", at(72, 720, "A line of text that is long enough to cross it all.") + cells3x3() + at(72, 660, "After"),
			"A line of text that is long enough to cross it all.\n\n" + table3x3 + "\n\nAfter"},
		{"a statement with no rules between entries", strings.Replace(rules3x3, "70 684 m 370 684 l ", "", 1) + cells3x3(), table3x3},
		{"a table on its side", "0 1 -1 0 792 0 cm\n" + rules3x3 + cells3x3(), table3x3},
		{"cells set at the middle", at(72, 700, "Day") + at(172, 700, "What") + at(72, 684, "Mon") + at(172, 684, "Tea") + at(72, 663, "Tue") + column(172, 669, "Rent", "for May") +
			at(272, 700, "Sum") + at(272, 684, "3") + at(272, 663, "800"), "| Day | What | Sum |\n| --- | --- | --- |\n| Mon | Tea | 3 |\n| Tue | Rent for May | 800 |"},
		{"a line at the right, above columns", at(300, 714, "1 May") + column(72, 700, left...) + column(250, 700, right...),
			"1 May\n\n" + strings.Join(left, " ") + "\n\n" + strings.Join(right, " ")},
		{"two columns", set("B", 16, 150, 730, "A title above both columns") + column(72, 700, left...) + column(250, 700, right...) + at(72, 645, "Foot"),
			"# A title above both columns\n\n" + strings.Join(left, " ") + "\n\n" + strings.Join(right, " ") + "\n\nFoot"},
		{"code", at(72, 720, "Run it in this way:") + set("M", 10, 72, 700, "if x:") + set("M", 10, 96, 688, "go"), "Run it in this way:\n\n```\nif x:\n    go\n```"},
		{"text printed twice", at(72, 700, "Bold") + "1 0 0 1 .3 0 cm " + at(72, 700, "Bold"), "Bold"},
		{"leaders", at(72, 700, "Start . . . . . . . 4"), "Start ... 4"},
		{"text stays text", at(72, 700, "# <b> [a](b)"), `\# \<b> [a\](b)`},
		{"actual text", "/Span<</ActualText(fi)>>BDC " + at(72, 700, "x") + " EMC", "fi"},
		{"an inline picture", "BI/W 1 ID \x00(EI \xff\xfe EI " + at(72, 700, "After"), "After"},
	} {
		t.Run(c.name, func(t *testing.T) { wantText(t, pageOf(c.content), c.want) })
	}
}

func TestLinksAndFields(t *testing.T) {
	notes := `/Annots[<</Subtype/Link/Rect[90 698 116 710]/A<</URI(https://example.com/a b)>>>>` +
		`<</Subtype/Link/Rect[70 698 90 710]/A<</URI(javascript:go)>>>><</Subtype/Widget/Rect[110 676 200 690]/V<FEFF5F204E09>>>]`
	wantText(t, fileOf("", objectsOf(notes, streamOf("", at(72, 700, "See there.")+at(72, 680, "Name:")))...), "See [there](https://example.com/a%20b).\n\nName: 张三")
}

func TestTablesAreGivenAsCells(t *testing.T) {
	document, err := Open(pageOf(rules3x3 + cells3x3()))
	if err != nil {
		t.Fatal(err)
	}
	pages, err := document.Pages(t.Context(), nil)
	want := [][][]string{{{"Name", "Qty", "Price"}, {"Tea pot", "1", "2.50"}, {"a|b", "2", "3.00"}}}
	if err != nil || !reflect.DeepEqual(pages[0].Tables, want) {
		t.Errorf("got %+v, %v", pages, err)
	}
}

func TestEveryWordComesOutOnceWhereverItLies(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 300 {
		content := rules3x3 + []string{"", frame, "40 500 340 212 re 40 600 m 380 600 l 200 500 m 200 600 l S 60 650 9 9 re S\n"}[round/6%3]
		var words []string
		for range 1 + random.IntN(60) {
			start := len(words)
			for range 1 + random.IntN(1+round%6) {
				words = append(words, fmt.Sprintf("w%dz", len(words)))
			}
			content += set([]string{"F", "F", "B", "M"}[random.IntN(4)], 10+round%3*random.IntN(4), 72+100*random.IntN(4)*(1+round%2), 710-6*random.IntN(30), strings.Join(words[start:], " "))
		}
		got, err := read(t, pageOf(content))
		if i := slices.IndexFunc(words, func(w string) bool { return strings.Count(got, w) != 1 }); i >= 0 {
			t.Fatalf("round %d: %s is not there once (%v):\n%s", round, words[i], err, got)
		}
	}
}

func BenchmarkPages(b *testing.B) {
	page := rules3x3 + cells3x3() + column(72, 640, slices.Repeat([]string{"A line of running text that has about a dozen words in it, as most do."}, 45)...)
	for _, count := range []int{100, 1000} {
		data := pagesOf(slices.Repeat([]string{page}, count)...)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if _, err := read(b, data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
