package document

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/tabhand/tabhand/internal/text/plaintext"
)

// maxIndents bounds lists and quotes inside each other, each of which indents all that it holds.
const maxIndents = 64

func attribute(n *html.Node, name string) string {
	for _, attr := range n.Attr {
		if attr.Key == name {
			return attr.Val
		}
	}
	return ""
}

func (j *job) parseHTML(text string) *html.Node {
	if strings.Count(text, "<")-strings.Count(text, "</") > maxElements {
		j.fail(pastLimit("it has more than %d million elements", maxElements/1_000_000))
		return nil
	}
	root, err := html.ParseWithOptions(strings.NewReader(text), html.ParseOptionEnableScripting(false))
	if err != nil { // Any text is HTML, so the parser has only its limit to complain of.
		j.fail(pastLimit("its HTML is nested more than 512 deep"))
	}
	return root
}

func (j *job) openHTML(text string) content {
	root := j.parseHTML(text)
	if root == nil {
		return content{}
	}
	var title string
	var metadata []field
	for n := range root.Descendants() {
		if n.DataAtom == atom.Body {
			break
		}
		switch name := strings.ToLower(attribute(n, "name")); {
		case n.DataAtom == atom.Title && title == "":
			title = plainText(n)
			metadata = append(metadata, field{"Title", title})
		case n.DataAtom == atom.Meta && slices.Contains([]string{"author", "description", "keywords"}, name):
			metadata = append(metadata, field{strings.ToUpper(name[:1]) + name[1:], attribute(n, "content")})
		}
	}
	return whole("HTML", metadata, func() part {
		w := writer{job: j}
		if !contains(root, atom.H1) {
			w.heading(1, escape(title))
		}
		w.html(root)
		return w.part()
	})
}

func contains(parent *html.Node, tags ...atom.Atom) bool {
	for n := range parent.Descendants() {
		if slices.Contains(tags, n.DataAtom) {
			return true
		}
	}
	return false
}

// plainText returns the text under a node, with a line for each block.
func plainText(parent *html.Node) string {
	var b strings.Builder
	for n := range parent.Descendants() {
		switch n.DataAtom {
		case atom.Br, atom.P, atom.Div, atom.Li, atom.Td, atom.Th:
			b.WriteByte('\n')
		default:
			if n.Type == html.TextNode {
				b.WriteString(strings.ReplaceAll(n.Data, "\n", " "))
			}
		}
	}
	return denseLines(b.String())
}

func denseLines(text string) string {
	var kept []string
	for line := range strings.Lines(text) {
		if line = plaintext.Collapse(line); line != "" {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "\n")
}

// prepare checks the limits, marks powers, makes addresses absolute, and drops those that carry scripts or files.
func (j *job) prepare(n *html.Node, from *url.URL, indents int) {
	if n.DataAtom == atom.Blockquote || n.DataAtom == atom.Ul || n.DataAtom == atom.Ol {
		if indents++; indents > maxIndents {
			j.fail(pastLimit("its lists or quotes are nested more than %d deep", maxIndents))
		}
	}
	if n.Type == html.TextNode {
		j.spendText(indents * (1 + strings.Count(n.Data, "\n")))
	}
	if before, raised := n.PrevSibling, n.FirstChild; n.DataAtom == atom.Sup && before != nil && raised != nil && before.Type == html.TextNode && raised.Type == html.TextNode {
		raised.Data = powerSign(before.Data, raised.Data) + raised.Data
	}
	for at, attr := range n.Attr {
		if attr.Key != "href" && attr.Key != "src" {
			continue
		}
		if !isLinkable(strings.TrimSpace(attr.Val)) {
			n.Attr[at].Val = ""
			if n.DataAtom == atom.Img && attribute(n, "alt") != "" {
				n.Attr[at].Val = "#" // Without an address, the description would be dropped too.
			}
		} else if absolute, err := from.Parse(strings.TrimSpace(attr.Val)); err == nil && from.Host != "" {
			if n.Attr[at].Val = absolute.String(); j.spendText(len(n.Attr[at].Val)) && n.DataAtom == atom.Base {
				*from = *absolute
			}
		}
	}
	for child := n.FirstChild; child != nil && j.err == nil; child = child.NextSibling {
		j.prepare(child, from, indents)
	}
}

func (w *writer) html(root *html.Node) {
	from, err := url.Parse(w.base)
	if err != nil {
		from = &url.URL{}
	}
	if root != nil {
		w.prepare(root, from, 0)
	}
	if !w.ok() {
		return
	}
	conv := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false), commonmark.WithLinkEmptyHrefBehavior(commonmark.LinkBehaviorSkip)),
		strikethrough.NewStrikethroughPlugin(),
	))
	for _, tag := range []string{"table", "tr", "td", "th", "caption", "dt", "dd", "noscript", "textarea", "option"} {
		conv.Register.TagType(tag, converter.TagTypeBlock, converter.PriorityEarly)
	}
	inTable := false
	conv.Register.Renderer(func(ctx converter.Context, out converter.Writer, n *html.Node) converter.RenderStatus {
		if !w.ok() {
			return converter.RenderSuccess
		}
		if n.DataAtom != atom.Table || inTable || isLayout(n) {
			return converter.RenderTryNext
		}
		inTable = true
		_, _ = out.WriteString("\n\n" + w.htmlTable(ctx, n) + "\n\n") // The writer is a buffer.
		inTable = false
		return converter.RenderSuccess
	}, converter.PriorityEarly)
	markdown, err := conv.ConvertNode(root)
	w.fail(err)
	w.block(string(markdown))
}

func tableRows(table *html.Node) (rows []*html.Node) {
	for section := range table.ChildNodes() {
		for row := range section.ChildNodes() {
			if row.DataAtom == atom.Tr {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

// isLayout reports whether a table arranges a page rather than holding data.
func isLayout(table *html.Node) bool {
	for _, row := range tableRows(table) {
		for n := range row.ChildNodes() {
			if n.DataAtom == atom.Th {
				return false
			}
		}
	}
	return contains(table, atom.Table, atom.H1, atom.H2)
}

func (w *writer) htmlTable(ctx converter.Context, table *html.Node) string {
	read := func(n *html.Node) cell {
		c := cell{text: plainText(n)}
		if n.FirstChild != nil && (n.FirstChild.Type != html.TextNode || n.FirstChild != n.LastChild) {
			var b strings.Builder
			ctx.RenderChildNodes(ctx, &b, n)
			c.markdown = strings.ReplaceAll(denseLines(string(ctx.UnEscapeContent([]byte(b.String())))), `\|`, "|")
		}
		return c
	}
	g := grid{job: w.job}
	for _, row := range tableRows(table) {
		g.startRow()
		for n := range row.ChildNodes() {
			if n.DataAtom == atom.Td || n.DataAtom == atom.Th {
				across, _ := strconv.Atoi(attribute(n, "colspan"))
				down, _ := strconv.Atoi(cmp.Or(attribute(n, "rowspan"), "1"))
				g.add(read(n), across, down)
			}
		}
		g.skipSpanned()
	}
	own := writer{job: w.job}
	for n := range table.ChildNodes() {
		if n.DataAtom == atom.Caption {
			own.paragraph(read(n).asMarkdown())
		}
	}
	own.sheet(g.rows)
	w.tables = append(w.tables, own.tables...)
	w.text -= own.out.Len() // It is counted again with the whole page.
	return own.out.String()
}
