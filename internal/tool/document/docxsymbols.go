package document

import (
	"cmp"
	"strconv"

	"github.com/tabhand/tabhand/internal/tool/document/pdf"
)

// symbol reads what Insert Symbol writes: a code in a font such as Symbol or Wingdings, often moved to U+F000.
func symbol(sym *node) string {
	code, err := strconv.ParseUint(sym.attr("char"), 16, 16)
	switch {
	case err != nil:
		return ""
	case code>>8 == 0 || code>>8 == 0xf0:
		return pdf.SymbolText(sym.attr("font"), byte(code&0xff))
	}
	return string(rune(code))
}

// checkBox reads the box of a form field, which has no text of its own.
func checkBox(box *node) string {
	switch {
	case box == nil:
		return ""
	case isOn(cmp.Or(box.at("checked"), box.at("default"))):
		return "☑"
	}
	return "☐"
}
