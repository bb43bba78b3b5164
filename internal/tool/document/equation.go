package document

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/tabhand/tabhand/internal/text/plaintext"
)

const embeddedNote = "An embedded object, such as a chart, a sheet or an old kind of equation, is left out. Save the document as PDF to read it."

// equation stands for a formula in LaTeX, between dollar signs.
func equation(latex string) span {
	// Spaces mean nothing there, and keep the text from being a tag or a link.
	if latex = plaintext.Collapse(strings.NewReplacer("<", "< ", "](", "] (").Replace(latex)); latex == "" {
		return span{}
	}
	return span{text: "$" + latex + "$", verbatim: true}
}

// mathText keeps characters from being LaTeX's commands. Symbols stay as they are.
func mathText(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case strings.ContainsRune("{}#$%&_", r):
			b.WriteString(`\` + string(r))
		case r == '\\':
			b.WriteString(`\backslash `)
		case r == '^':
			b.WriteString(`\wedge `)
		case r == '~':
			b.WriteString(`\sim `)
		case 0x2061 <= r && r <= 0x2064, r == 0x200b: // Operators that are not seen.
		case 0x1d400 <= r && r <= 0x1d49b, 0x1d6a8 <= r && r <= 0x1d755, 0x1d7ce <= r && r <= 0x1d7d7, r == 'ℎ':
			b.WriteString(norm.NFKC.String(string(r))) // PowerPoint stores bold and italic letters as characters of their own.
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// braced returns a mark such as ^ or \sqrt with its argument, or "" if that is empty.
func braced(mark, argument string) string {
	if argument == "" {
		return ""
	}
	return mark + "{" + argument + "}"
}

// scripted groups a base of several terms, so that its scripts apply to all of it.
func scripted(base, below, above string) string {
	isWord := !strings.ContainsFunc(base, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if base == "" || !isWord && utf8.RuneCountInString(base) > 1 {
		base = "{" + base + "}"
	}
	return base + braced("_", below) + braced("^", above)
}

func fraction(above, below string) string { return `\frac{` + above + "}{" + below + "}" }

func radical(degree, under string) string {
	if degree != "" {
		return `\sqrt[` + degree + "]{" + under + "}"
	}
	return `\sqrt{` + under + "}"
}

// accented puts a sign over a term.
func accented(sign, term string) string {
	command := map[string]string{
		"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "bar", "¯": "bar", "\u0306": "breve", "\u0307": "dot", "\u0308": "ddot",
		"\u030c": "check", "\u0301": "acute", "\u0300": "grave", "\u20d7": "vec", "⏞": "overbrace",
	}[sign]
	return `\` + cmp.Or(command, "overset{"+sign+"}") + "{" + term + "}"
}

// joinTerms converts each child that has a name, or every child for "".
func joinTerms(n *node, name, between string, convert func(*node) string) string {
	var terms []string
	for _, child := range n.elements() {
		if name == "" || child.name == name {
			terms = append(terms, convert(child))
		}
	}
	return strings.Join(terms, between)
}

func matrix(n *node, rowName, cellName string, convert func(*node) string) string {
	row := func(row *node) string { return joinTerms(row, cellName, " & ", convert) }
	return `\begin{matrix}` + joinTerms(n, rowName, ` \\ `, row) + `\end{matrix}`
}

// officeLaTeX converts the Office Math of Word and PowerPoint.
func officeLaTeX(n *node) string {
	if n == nil || strings.HasSuffix(n.name, "Pr") {
		return ""
	}
	term := func(name string) string { return officeLaTeX(n.at(name)) }
	// A property that is there and empty means no sign, and one that is missing the usual sign.
	property := func(name, usual string) string {
		if given := n.at(n.name+"Pr", name); given != nil {
			return mathText(given.attr("val"))
		}
		return usual
	}
	switch n.name {
	case "del", "moveFrom":
		return ""
	case "t":
		return mathText(n.value())
	case "r":
		if isOn(n.at("rPr", "nor")) {
			return braced(`\text`, joinTerms(n, "", "", officeLaTeX))
		}
	case "f":
		if property("type", "") == "noBar" {
			return "{" + term("num") + ` \atop ` + term("den") + "}"
		}
		return fraction(term("num"), term("den"))
	case "rad":
		return radical(term("deg"), term("e"))
	case "sSub", "sSup", "sSubSup":
		return scripted(term("e"), term("sub"), term("sup"))
	case "sPre":
		return " " + scripted("", term("sub"), term("sup")) + term("e")
	case "nary":
		sign := property("chr", "∫")
		sign = cmp.Or(map[string]string{"∫": `\int`, "∬": `\iint`, "∭": `\iiint`, "∮": `\oint`, "∑": `\sum`, "∏": `\prod`, "⋃": `\bigcup`, "⋂": `\bigcap`}[sign], sign)
		return sign + braced("_", term("sub")) + braced("^", term("sup")) + "{" + term("e") + "}"
	case "d":
		return property("begChr", "(") + joinTerms(n, "e", property("sepChr", "|"), officeLaTeX) + property("endChr", ")")
	case "func":
		return " " + term("fName") + " " + term("e") + " "
	case "limLow":
		return scripted(term("e"), term("lim"), "")
	case "limUpp":
		return braced(`\overset`, term("lim")) + "{" + term("e") + "}"
	case "acc":
		return accented(property("chr", "\u0302"), term("e"))
	case "bar":
		if property("pos", "") == "top" {
			return braced(`\overline`, term("e"))
		}
		return braced(`\underline`, term("e"))
	case "groupChr":
		if property("pos", "") == "top" {
			return accented(property("chr", "⏞"), term("e"))
		}
		return braced(`\underset`, property("chr", "⏟")) + "{" + term("e") + "}"
	case "borderBox":
		return braced(`\boxed`, term("e"))
	case "phant":
		if shown := n.at("phantPr", "show"); shown != nil && !isOn(shown) {
			return ""
		}
	case "m":
		return matrix(n, "mr", "e", officeLaTeX)
	case "eqArr":
		return `\begin{aligned}` + strings.ReplaceAll(joinTerms(n, "e", ` \\ `, officeLaTeX), `\&`, "&") + `\end{aligned}`
	}
	return joinTerms(n, "", "", officeLaTeX)
}

// officeEquations returns each equation under n, a line each.
func officeEquations(n *node) (spans []span) {
	if n.name == "oMath" {
		return []span{equation(officeLaTeX(n))}
	}
	for math := range n.all("oMath") {
		if spans != nil {
			spans = append(spans, span{text: "\n"})
		}
		spans = append(spans, equation(officeLaTeX(math)))
	}
	return spans
}

// mathMLLaTeX converts the MathML of OpenDocument.
func mathMLLaTeX(n *node) string {
	term := func(at int) string {
		if at < len(n.children) {
			return mathMLLaTeX(n.children[at])
		}
		return ""
	}
	switch n.name {
	case "annotation", "annotation-xml", "mphantom":
		return ""
	case "mi", "mn", "mo":
		return mathText(strings.TrimSpace(n.value()))
	case "mtext", "ms":
		return braced(`\text`, mathText(n.value()))
	case "mspace":
		return `\ `
	case "mfrac":
		return fraction(term(0), term(1))
	case "msqrt":
		return radical("", joinTerms(n, "", "", mathMLLaTeX))
	case "mroot":
		return radical(term(1), term(0))
	case "msub", "munder", "msubsup", "munderover":
		return scripted(term(0), term(1), term(2))
	case "msup":
		return scripted(term(0), "", term(1))
	case "mover":
		return accented(term(1), term(0))
	case "mmultiscripts":
		if len(n.children) == 4 && n.children[1].name == "mprescripts" {
			return " " + scripted("", term(2), term(3)) + term(0)
		}
		return " " + scripted("", term(4), term(5)) + scripted(term(0), term(1), term(2))
	case "mfenced":
		return mathText(cmp.Or(n.attr("open"), "(")) + joinTerms(n, "", ",", mathMLLaTeX) + mathText(cmp.Or(n.attr("close"), ")"))
	case "mtable":
		return matrix(n, "mtr", "mtd", mathMLLaTeX)
	}
	return joinTerms(n, "", "", mathMLLaTeX)
}
