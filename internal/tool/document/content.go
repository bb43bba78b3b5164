package document

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/tabhand/tabhand/internal/text/plaintext"
)

// content is an opened document. Its parts are read only when they are asked for.
type content struct {
	format string
	// unit is what the parts are: page, slide, sheet, chapter or file. It is empty for a whole.
	unit     string
	names    []string
	metadata []field
	// read converts the parts with these indexes into names.
	read func(indexes []int) []part
}

type field struct{ name, value string }

// part is a page, slide, sheet or chapter, or a whole document that has none.
type part struct {
	markdown string
	tables   []titled
}

// whole returns the content of a document with one part.
func whole(format string, metadata []field, read func() part) content {
	return content{format: format, names: []string{""}, metadata: metadata, read: func([]int) []part { return []part{read()} }}
}

// eachPart reads parts one by one, until the job fails.
func (j *job) eachPart(read func(index int, w *writer)) func([]int) []part {
	return func(indexes []int) (parts []part) {
		for _, index := range indexes {
			if !j.ok() {
				break
			}
			w := writer{job: j}
			read(index, &w)
			parts = append(parts, w.part())
		}
		return parts
	}
}

// writer gathers the blocks of one part.
type writer struct {
	*job
	out    strings.Builder
	tables []titled
	// indents holds the width of each open list level's marker.
	indents []int
}

func (w *writer) part() part { return part{w.out.String(), w.tables} }

func (w *writer) write(gap, markdown string) {
	if w.spendText(len(markdown)) {
		if w.out.Len() > 0 {
			w.out.WriteString(gap)
		}
		w.out.WriteString(markdown)
	}
}

func (w *writer) block(markdown string) {
	if markdown != "" {
		w.indents = nil
		w.write("\n\n", markdown)
	}
}

func (w *writer) paragraph(markdown string) { w.block(lines(markdown, "")) }

func (w *writer) heading(level int, markdown string) {
	if markdown = plaintext.Collapse(markdown); markdown != "" {
		w.block(strings.Repeat("#", min(max(level, 1), 6)) + " " + markdown)
	}
}

// item writes a list's item, at most one level below the last.
func (w *writer) item(level int, marker, markdown string) {
	if strings.TrimSpace(markdown) == "" {
		return
	}
	gap := "\n"
	if len(w.indents) == 0 {
		gap = "\n\n"
	}
	w.indents = w.indents[:min(max(level, 0), len(w.indents), 8)]
	indent := ""
	for _, width := range w.indents {
		indent += strings.Repeat(" ", width)
	}
	w.indents = append(w.indents, len(marker)+1)
	w.write(gap, indent+marker+" "+lines(markdown, indent+strings.Repeat(" ", len(marker)+1)))
}

// labelled writes an item under the label that a word processor shows, or "-" for a bullet.
func (w *writer) labelled(level int, label, markdown string) {
	if label == "-" || strings.TrimLeft(label, "0123456789") == "." {
		w.item(level, label, markdown)
	} else {
		// Markdown has no marker like (a) or 2.1, by which a contract refers to its clauses.
		w.item(level, "-", escape(label)+" "+markdown)
	}
}

func (w *writer) footnote(mark, author, markdown string) {
	if markdown == "" {
		return
	}
	if author != "" {
		markdown = escape(author) + ": " + markdown
	}
	w.block(mark + ": " + lines(markdown, "    "))
}

// margin writes each different header or footer once. A bare page number says nothing.
func (w *writer) margin(title string, text cell, seen map[string]bool) {
	if strings.Trim(text.text, "0123456789 -") != "" && !seen[text.text] {
		seen[text.text] = true
		w.paragraph(title + ": " + text.markdown)
	}
}

func (w *writer) code(language, text string) {
	longest, run := 2, 0
	for at := range len(text) {
		if run++; text[at] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	w.block(fence + language + "\n" + strings.TrimSpace(text) + "\n" + fence)
}

// lines joins a paragraph's lines with hard breaks, and keeps each from starting another block.
func lines(markdown, indent string) string {
	var kept []string
	for line := range strings.Lines(markdown) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		opener, _, _ := strings.Cut(strings.Replace(line, "\t", " ", 1), " ")
		switch mark := strings.TrimLeft(opener, "0123456789"); {
		case line[0] == '>', line[0] == '|', strings.Trim(opener, "#-+=") == "":
			line = `\` + line
		case mark != opener && (mark == "." || mark == ")"):
			line = line[:len(opener)-1] + `\` + line[len(opener)-1:]
		}
		kept = append(kept, line)
	}
	return strings.Join(kept, "  \n"+indent)
}

// escape keeps text from being read as Markdown. It leaves alone what is harmless where it stands,
// as in snake_case or 3 < 4, since every backslash costs a token.
func escape(text string) string {
	if !strings.ContainsAny(text, "\\*_`[<~&") {
		return text
	}
	linkLike := strings.Contains(text, "](") || strings.Contains(text, "]:") || strings.Contains(text, "[^")
	isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	var b strings.Builder
	before := ' '
	for at, r := range text {
		after, _ := utf8.DecodeRuneInString(text[min(at+1, len(text)):])
		if r == '`' || r == '*' && (before != ' ' || after != ' ' || at == 0) || r == '[' && linkLike || r == '~' && after == '~' || r == '&' && isEntity(text[at:]) ||
			r == '_' && (!isWord(before) || !isWord(after)) || r == '\\' && !isWord(after) ||
			r == '<' && (unicode.IsLetter(after) || strings.ContainsRune("/!?", after)) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
		before = r
	}
	return b.String()
}

func isEntity(text string) bool {
	const longest = 34
	end := strings.IndexByte(text[:min(len(text), longest)], ';')
	return end > 0 && html.UnescapeString(text[:end+1]) != text[:end+1]
}

// link makes Markdown a link, unless the address would run a script or carry a whole file.
func link(markdown, address string) string {
	if !isLinkable(address) {
		return markdown
	}
	if strings.ContainsAny(address, " ()<>\\\n\t") {
		address = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `\`, "%5C", "\n", "", "\t", "").Replace(address)
	}
	return "[" + markdown + "](" + address + ")"
}

func isLinkable(address string) bool {
	scheme, _, _ := strings.Cut(address[:min(len(address), 64)], ":")
	switch strings.ToLower(strings.Join(strings.Fields(scheme), "")) {
	case "", "javascript", "vbscript", "data":
		return false
	}
	return true
}

// span is a run of text with one look.
type span struct {
	text                 string
	bold, italic, struck bool
	raised               bool
	address              string
	// markup is set where text is Markdown already, and is no part of the plain text.
	markup bool
	// verbatim is set where text is the same in both.
	verbatim bool
}

// powerSign gives what keeps a raised figure from joining the number before it, as 10⁶ would in 106.
func powerSign(before, raised string) string {
	last, _ := utf8.DecodeLastRuneInString(before)
	if first, _ := utf8.DecodeRuneInString(raised); unicode.IsDigit(last) && (unicode.IsDigit(first) || strings.ContainsRune("+-−–", first)) {
		return "^"
	}
	return ""
}

// picture stands for an image by its description, if it has one.
func picture(description string) span {
	if description = plaintext.Collapse(description); description == "" {
		return span{}
	}
	return span{text: "![" + escape(description) + "]()", markup: true}
}

// inline returns a paragraph's spans as plain text and as Markdown. Editors split words into many
// runs, so neighbours with one look are joined first.
func (j *job) inline(spans []span) cell {
	var plain, all, linked, run strings.Builder
	spans = slices.DeleteFunc(spans, func(s span) bool { return s.text == "" })
	for at := len(spans) - 1; at >= 0; at-- {
		if at > 0 && spans[at].raised && !spans[at-1].raised {
			spans[at].text = powerSign(spans[at-1].text, spans[at].text) + spans[at].text
		}
		spans[at].raised = false // Markdown has no such look.
	}
	for at, s := range spans {
		if !s.markup {
			plain.WriteString(s.text)
		}
		run.WriteString(s.text)
		last := at+1 == len(spans)
		if !last {
			next := spans[at+1]
			if next.text = s.text; next == s {
				continue
			}
		}
		linked.WriteString(s.styled(run.String()))
		run.Reset()
		if last || spans[at+1].address != s.address {
			if !j.spendText(len(s.address)) {
				break
			}
			all.WriteString(link(linked.String(), s.address))
			linked.Reset()
		}
	}
	return cell{text: strings.TrimSpace(plain.String()), markdown: strings.TrimSpace(all.String())}
}

func (s span) styled(text string) string {
	core := strings.TrimSpace(text)
	if s.markup || s.verbatim || core == "" {
		return text
	}
	// Markers must touch the words.
	before, after, _ := strings.Cut(text, core)
	core = escape(core)
	if s.italic {
		core = "*" + core + "*"
	}
	if s.bold {
		core = "**" + core + "**"
	}
	if s.struck {
		core = "~~" + core + "~~"
	}
	return before + core + after
}
