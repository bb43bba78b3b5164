package pdf

import (
	"math"
	"slices"
	"strings"
)

func (l *layout) begin(item bool) {
	if l.out.Len() > 0 {
		l.out.WriteByte('\n')
		if !item || len(l.indents) == 0 {
			l.out.WriteByte('\n')
		}
	}
	if !item {
		l.indents = nil
	}
}

func (l *layout) writeBlock(lines []line, right float64) {
	const mostHeadingLines, mostHeadingWords = 3, 12
	first := lines[0]
	mark, words := markOf(first), first.words
	large := first.size >= headingRatio*l.body && len(lines) <= mostHeadingLines
	// A short bold line is a heading too, unless it reads as a sentence or a label.
	strong := first.bold && len(lines) == 1 && mark == "" && first.size >= 0.95*l.body && len(words) <= mostHeadingWords &&
		len(first.cells()) <= 2 && !strings.ContainsAny(lastByte(words[len(words)-1].text), ".,:;") && !isFigure(words[len(words)-1].text)
	switch {
	case l.isCode(first):
		l.writeCode(lines)
	case (large || strong) && !isBullet(mark):
		l.begin(false)
		l.out.WriteString(strings.Repeat("#", max(l.level(first.size), either(large, 1, 2))) + " " + l.joined(lines, math.Inf(-1), ""))
	case mark != "":
		l.writeItem(lines, mark, right)
	default:
		l.begin(false)
		l.out.WriteString(l.joined(lines, right, "\n"))
	}
}

func either[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

func lastByte(text string) string { return text[max(len(text)-1, 0):] }

func (l *layout) writeItem(lines []line, mark string, right float64) {
	const mostDepth = 8
	l.begin(true)
	// Numbers are set flush right, so an item's depth shows in where its text begins.
	x, slack := lines[0].words[1].x0, 0.7*lines[0].size
	l.indents = slices.DeleteFunc(l.indents, func(open float64) bool { return open > x-slack })
	indent := strings.Repeat("    ", min(len(l.indents), mostDepth))
	l.indents = append(l.indents[:min(len(l.indents), mostDepth)], x)
	lines[0].words = lines[0].words[1:]
	if isBullet(mark) {
		mark = "-"
	} else if !isDigit(mark[0]) {
		mark = "- " + mark
	}
	l.out.WriteString(indent + mark + " " + l.joined(lines, right, "\n"+indent+"  "))
}

// joined writes lines as one text, with a break only where a line ended early.
func (l *layout) joined(lines []line, right float64, lineBreak string) string {
	var parts []string
	var text prose
	for i, at := range lines {
		text.addLine(at.words, l.knows)
		if i+1 == len(lines) || lineBreak != "" && !wraps(at, lines[i+1], right) {
			parts, text = append(parts, escapeStart(text.markdown())), prose{}
		}
	}
	return strings.Join(parts, lineBreak)
}

// writeCode keeps the lines and their spacing.
func (l *layout) writeCode(lines []line) {
	const advance, widest = 0.6, 200
	left := math.Inf(1)
	for _, at := range lines {
		left = min(left, at.x0)
	}
	var code strings.Builder
	var links []word
	for _, at := range lines {
		x := left
		for i, w := range at.words {
			spaces := int(min(max(math.Round((w.x0-x)/(advance*at.size)), 0), widest))
			if i > 0 && apart(&at.words[i-1], &w) {
				spaces = max(spaces, 1)
			}
			code.WriteString(strings.Repeat(" ", spaces) + w.text)
			if x = w.x1; w.link != "" {
				links = append(links, w)
			}
		}
		code.WriteByte('\n')
	}
	l.begin(false)
	// A fence would lose the links, and could be ended by one in the text.
	if len(links) > 0 || strings.Contains(code.String(), "```") {
		l.out.WriteString(l.joined(lines, math.Inf(1), "\n"))
		return
	}
	l.out.WriteString("```\n" + code.String() + "```")
}

func (l *layout) writeTable(t table) {
	l.begin(false)
	plain := make([][]string, len(t))
	for i, row := range t {
		l.out.WriteString(either(i == 0, "|", "\n|"))
		for _, cell := range row {
			var text prose
			for _, at := range linesOf(cell) {
				text.addLine(at.words, l.knows)
			}
			plain[i] = append(plain[i], text.plain())
			l.out.WriteString(" " + strings.ReplaceAll(text.markdown(), "|", `\|`) + " |")
		}
		if i == 0 {
			l.out.WriteString("\n|" + strings.Repeat(" --- |", len(row)))
		}
	}
	l.tables = append(l.tables, plain)
}

func (p *prose) markdown() string {
	var out strings.Builder
	for _, part := range p.phrases() {
		switch {
		case part.link == "":
			out.WriteString(escape(part.text, false))
		case strings.HasSuffix(out.String(), "!"): // Together they would make a picture.
			out.WriteByte(' ')
			fallthrough
		default:
			out.WriteString("[" + escape(part.text, true) + "](" + part.link + ")")
		}
	}
	return out.String()
}

// escape keeps text from becoming a link or a tag. Other marks are left, since they can only change how it looks.
func escape(text string, label bool) string {
	if !strings.ContainsAny(text, `[]<\`) {
		return text
	}
	var out []byte
	for i, c := range []byte(text) {
		next := byte('(')
		if i+1 < len(text) {
			next = text[i+1]
		}
		letter := 'a' <= next|0x20 && next|0x20 <= 'z'
		if c == '<' && (letter || next == '/' || next == '!') || c == ']' && (label || next == '(' && i+1 < len(text) || next == ':') ||
			c == '[' && label || c == '\\' && !letter && !isDigit(next) && next != ' ' {
			out = append(out, '\\')
		}
		out = append(out, c)
	}
	return string(out)
}

// escapeStart keeps a line from becoming a heading, a quotation, a fence or a row.
func escapeStart(text string) string {
	if text != "" && (strings.IndexByte("#>|", text[0]) >= 0 || strings.HasPrefix(text, "```") || strings.HasPrefix(text, "~~~") || strings.Trim(text, "=-") == "") {
		return `\` + text
	}
	return text
}
