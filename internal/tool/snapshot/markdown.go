package snapshot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"golang.org/x/net/html"

	"github.com/tabhand/tabhand/internal/text/plaintext"
)

// Markdown converts the pages of one extraction. What a later page repeats at its start and end,
// such as the site's header and footer, is given once.
func Markdown(pages []string) (string, error) {
	conv := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false), commonmark.WithLinkEmptyHrefBehavior(commonmark.LinkBehaviorSkip)),
		strikethrough.NewStrikethroughPlugin(),
	))
	conv.Register.RendererFor("table", converter.TagTypeBlock, renderTable, converter.PriorityEarly)
	for _, tag := range []string{"tr", "td", "th", "caption"} {
		conv.Register.TagType(tag, converter.TagTypeBlock, converter.PriorityEarly)
	}
	var first, all []string
	for index, page := range pages {
		root, err := parsePage(page)
		if err != nil {
			return "", err
		}
		text, err := conv.ConvertNode(root)
		if err != nil {
			return "", fmt.Errorf("converting the page to Markdown: %w", err)
		}
		blocks := strings.Split(string(text), "\n\n")
		if index == 0 {
			first = blocks
		} else {
			blocks = append([]string{"---"}, withoutSharedEnds(blocks, first)...)
		}
		all = append(all, blocks...)
	}
	return refLookalike.ReplaceAllString(strings.Join(all, "\n\n"), `[$1\]`), nil
}

func withoutSharedEnds(blocks, other []string) []string {
	for len(blocks) > 0 && len(other) > 0 && blocks[0] == other[0] {
		blocks, other = blocks[1:], other[1:]
	}
	for len(blocks) > 0 && len(other) > 0 && blocks[len(blocks)-1] == other[len(other)-1] {
		blocks, other = blocks[:len(blocks)-1], other[:len(other)-1]
	}
	return blocks
}

// renderTable writes a table of data as rows. The library's own plugin gives up on cells that hold
// lists or line breaks, and pads every cell to its column's width, which costs tokens.
func renderTable(ctx converter.Context, w converter.Writer, table *html.Node) converter.RenderStatus {
	if isLayout(table) {
		return converter.RenderTryNext
	}
	rows, headed := grid(table, func(cell *html.Node) string {
		var b strings.Builder
		ctx.RenderChildNodes(ctx, &b, cell)
		text := string(ctx.UnEscapeContent([]byte(b.String())))
		return strings.ReplaceAll(strings.ReplaceAll(plaintext.Collapse(text), `\|`, "|"), "|", `\|`)
	})
	if len(rows) == 0 {
		return converter.RenderTryNext
	}
	if !headed {
		rows = slices.Insert(rows, 0, make([]string, len(rows[0])))
	}
	rows = slices.Insert(rows, 1, slices.Repeat([]string{"---"}, len(rows[0])))
	var b strings.Builder
	for caption := range children(table, "caption") {
		b.WriteString("\n\n" + textOf(caption))
	}
	b.WriteString("\n\n")
	for _, row := range rows {
		b.WriteString("| " + strings.Join(row, " | ") + " |\n")
	}
	_, _ = w.WriteString(b.String() + "\n") // The writer is a buffer.
	return converter.RenderSuccess
}
