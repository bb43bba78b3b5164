package snapshot

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
)

// landmarkPage has one landmark, whose refs count from first. A name that starts with a slash is a link's.
func landmarkPage(document, kind string, first int, names ...string) protocol.Page {
	p := protocol.Page{Document: document}
	for index, name := range names {
		node := button(fmt.Sprint("e", first+index), name)
		node.Landmark = &protocol.Landmark{ID: 1, Kind: kind}
		if strings.HasPrefix(name, "/") {
			node.Role, node.Landmark.Link = "link", name
		}
		p.Nodes = append(p.Nodes, node)
	}
	return p
}

func (f *Familiar) show(p protocol.Page, site string) string {
	printed := Viewport(p)
	f.Fold(&printed, p, "https://"+site+"/"+p.Document)
	return printed.Text
}

func TestWhatIsFolded(t *testing.T) {
	names := []string{"/a", "/b", "/c", "/d", "Delete"}
	namesake := landmarkPage("two", "navigation", 11, names...)
	namesake.Nodes = append(namesake.Nodes, button("e20", "Delete all"))
	const onlyLinks = " as before: e1 to e4)\n[e15] button \"Delete\""
	for name, c := range map[string]struct {
		next              protocol.Page
		site, want, fifth string
	}{
		"the same navigation": {landmarkPage("two", "navigation", 11, names...), "a", "(navigation as before: e1 to e5)", "e15"},
		"one that differs":    {landmarkPage("two", "navigation", 11, append(names[:5:5], "Order 2")...), "a", "(navigation" + onlyLinks, "e5"},
		"another's sidebar":   {landmarkPage("two", "sidebar", 11, names...), "a", "(sidebar" + onlyLinks, "e5"},
		"a namesake":          {namesake, "a", "(navigation" + onlyLinks, "e15"},
		"another site":        {landmarkPage("two", "navigation", 11, names...), "b", `[e11] link "/a"`, "e5"},
	} {
		var seen Familiar
		seen.show(landmarkPage("one", c.next.Nodes[0].Landmark.Kind, 1, names...), "a")
		if got := seen.show(c.next, c.site); !strings.HasPrefix(got, c.want) || seen.Current("e5") != c.fifth {
			t.Errorf("%s: e5 is %s, in\n%s", name, seen.Current("e5"), got)
		}
		if seen.Forget(); strings.Contains(seen.show(c.next, c.site), "as before") || seen.Current("e5") != c.fifth {
			t.Errorf("%s: forgetting must unfold, and keep the refs", name)
		}
	}
}

func TestEveryControlIsShownOrHasARefThatWas(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 2))
		var seen Familiar
		told := map[string]string{}
		for visit := range 6 {
			var names []string
			for number := range 12 {
				if random.IntN(8) > 0 {
					names = append(names, fmt.Sprint([]string{"Do ", "/", "/", "/", "/", "/"}[number%6], number))
				}
			}
			p := landmarkPage(fmt.Sprint(visit), "navigation", 100*visit+1, names...)
			text := seen.show(p, "a")
			for _, node := range p.Nodes {
				if strings.Contains(text, "["+node.Ref+"]") {
					told[node.Ref] = node.Name
				}
			}
			reached := map[string]string{}
			for ref, name := range told {
				reached[seen.Current(ref)] = name
			}
			for _, node := range p.Nodes {
				if reached[node.Ref] != node.Name {
					t.Fatalf("seed %d: %s is known as %q in\n%s", seed, node.Name, reached[node.Ref], text)
				}
			}
		}
	}
}

func TestLikeControlsAreCounted(t *testing.T) {
	p := page()
	for number := range 30 {
		p.Nodes = append(p.Nodes, button(fmt.Sprint("e", number+1), ""))
	}
	p.Nodes[28].States = []string{"pressed"}
	want := "[e1] button and 27 more like it, e2 to e28\n[e29] button (pressed)\n[e30] button"
	if got := Viewport(p); got.Text != want || got.More {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyFamiliarLinksLoseTheirAddresses(t *testing.T) {
	p := landmarkPage("one", "navigation", 1, strings.Fields("/a /b /c /d /e /f /g /h")...)
	var markdown string
	for _, node := range p.Nodes {
		node.Landmark.Link = "https://a" + node.Name
		markdown += fmt.Sprintf("[%s](%s) ", node.Name, node.Landmark.Link)
	}
	const own = "[An article](https://a/a) [/b](https://a/other)"
	var seen Familiar
	if got, count := seen.FoldLinks(markdown + own); got != markdown+own || count != 0 {
		t.Errorf("before any snapshot, got %q", got)
	}
	seen.show(p, "a")
	if got, count := seen.FoldLinks(markdown + own); got != "/a /b /c /d /e /f /g /h "+own || count != 8 {
		t.Errorf("got %d in %q", count, got)
	}
}
