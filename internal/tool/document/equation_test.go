package document

import (
	"regexp"
	"strings"
	"testing"
)

// officeMath makes a run of each bare text.
func officeMath(xml string) string {
	return regexp.MustCompile(`>([^<]+)<`).ReplaceAllString("<m:oMath>"+xml+"</m:oMath>", "><m:r><m:t>$1</m:t></m:r><")
}

func TestEquationsAreLaTeX(t *testing.T) {
	for xml, want := range map[string]string{
		"<rad><radPr><degHide/></radPr><deg/><e>49</e></rad>=7":                          `\sqrt{49}=7`,
		"<rad><deg>3</deg><e>27</e></rad>":                                               `\sqrt[3]{27}`,
		"2<f><num>a+b</num><den>4</den></f>":                                             `2\frac{a+b}{4}`,
		"<sSup><e>10</e><sup>-3</sup></sSup>5":                                           `10^{-3}5`,
		"<sSubSup><e><d><e>𝑥+1</e></d></e><sub>i</sub><sup>2</sup></sSubSup>":            `{(x+1)}_{i}^{2}`,
		"<sPre><sub>6</sub><sup>14</sup><e>C</e></sPre>":                                 `{}_{6}^{14}C`,
		`<nary><naryPr><chr val="∑"/></naryPr><sub>i=1</sub><sup>n</sup><e>i</e></nary>`: `\sum_{i=1}^{n}{i}`,
		"<nary><sub/><sup/><e>x</e></nary>":                                              `\int{x}`,
		`<d><dPr><begChr val="{"/><endChr val=""/></dPr><e>1</e><e>2</e></d>`:            `\{1|2`,
		"<m><mr><e>1</e><e>2</e></mr><mr><e>3</e><e>4</e></mr></m>":                      `\begin{matrix}1 & 2 \\ 3 & 4\end{matrix}`,
		"<func><fName><limLow><e>lim</e><lim>n→∞</lim></limLow></fName><e>a</e></func>":  `lim_{n→∞} a`,
		`<acc><e>x</e></acc><bar><barPr><pos val="top"/></barPr><e>3</e></bar>`:          `\hat{x}\overline{3}`,
		"5%<w:del>0</w:del>&lt;b":                                                        `5\%< b`,
	} {
		math := officeMath(xml)
		for name, file := range map[string]string{
			"inline":  wordFile(para("", run("So ")+math)),
			"display": wordFile(para("", run("So ")+"<m:oMathPara>"+math+"</m:oMathPara>")),
			"slide":   slidesFile(shape("body", para("", run("So ")+"<a14:m>"+math+"</a14:m>"))),
		} {
			if got := read(t, "a", file, options{}).Text; !strings.Contains(got, "So $"+want+"$\n") {
				t.Errorf("%s gave\n%s\nwant %s in it", name, got, want)
			}
		}
	}
	table := "<w:tbl><w:tr><w:tc>" + para("", officeMath("<rad><e>49</e></rad>")) + "</w:tc></w:tr></w:tbl>"
	same(t, "an extracted cell", read(t, "a", wordFile(table), options{Format: "csv"}).Text, `$\sqrt{49}$`)
}
