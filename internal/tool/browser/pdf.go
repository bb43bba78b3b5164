package browser

import (
	"fmt"
	"strings"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/tool"
)

const pdfReader = "markitdown_convert, which is there when TABHAND_TOOLS names documents"

// isBlob reports whether an address names data that a page holds, which nothing outside the browser can fetch.
func isBlob(address string) bool { return strings.HasPrefix(address, "blob:") }

func pdfAdvice(address string) string {
	if isBlob(address) {
		return "(This tab shows a PDF that the page made. browser_extract saves it in the workspace; or use browser_screenshot.)"
	}
	return "(This tab shows a PDF, whose text the browser tools cannot read. Give its address to " + pdfReader + "; or use browser_screenshot.)"
}

// savePDF answers an extraction of a tab that shows a PDF.
func (v *View) savePDF(out *reply, report protocol.Report) tool.Result {
	if !isBlob(report.URL) {
		return out.fail(pdfAdvice(report.URL))
	}
	if len(report.Extraction.File) == 0 {
		return out.fail("This tab shows a PDF that could not be saved; the limit is 20 MB. Use the page's own download, or browser_screenshot.")
	}
	path, err := v.workspace.save("document.pdf", string(report.Extraction.File))
	if err != nil {
		return out.fail(fmt.Sprintf("This tab shows a PDF, which could not be saved: %v.", err))
	}
	out.add("This tab shows a PDF, now saved in " + path + ". For its text, give that path to " + pdfReader + ".")
	return out.result()
}
