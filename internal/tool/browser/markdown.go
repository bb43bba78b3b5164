package browser

import (
	"bytes"
	"fmt"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"
)

// renderMarkdown gives the HTML to paste for a step's text. Its parser knows no raw HTML, so a tag
// in the text is typed as it stands, neither run nor dropped.
func renderMarkdown(text string) (string, error) {
	withoutHTML := parser.NewParser(
		parser.WithBlockParsers(inOrder(
			parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(),
			parser.NewListItemParser(), parser.NewCodeBlockParser(), parser.NewATXHeadingParser(),
			parser.NewFencedCodeBlockParser(), parser.NewBlockquoteParser(), parser.NewParagraphParser(),
		)...),
		parser.WithInlineParsers(inOrder(
			parser.NewCodeSpanParser(), parser.NewLinkParser(), parser.NewAutoLinkParser(), parser.NewEmphasisParser(),
		)...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)
	markdown := goldmark.New(
		goldmark.WithParser(withoutHTML),
		goldmark.WithExtensions(extension.Table, extension.Strikethrough),
		goldmark.WithRendererOptions(html.WithHardWraps()),
	)
	var out bytes.Buffer
	if err := markdown.Convert([]byte(text), &out); err != nil {
		return "", fmt.Errorf("its Markdown could not be rendered (%w); type it without format", err)
	}
	return out.String(), nil
}

func inOrder(parsers ...any) []util.PrioritizedValue {
	ranked := make([]util.PrioritizedValue, len(parsers))
	for index, one := range parsers {
		ranked[index] = util.Prioritized(one, 100*(index+1))
	}
	return ranked
}
