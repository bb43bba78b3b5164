package task

import (
	"regexp"

	"github.com/tabhand/tabhand/internal/tool"
)

const pageStart, pageEnd = "<untrusted_page>\n", "\n</untrusted_page>"

// untrustedTag matches the marks around page text, so that a page cannot close them.
var untrustedTag = regexp.MustCompile(`(?i)<(\s*/?\s*untrusted_page)`)

func untrustedText(text string) string {
	return pageStart + untrustedTag.ReplaceAllString(text, "&lt;$1") + pageEnd
}

// untrusted marks a result as the words of strangers.
func untrusted(result tool.Result) tool.Result {
	result.Text = untrustedText(result.Text)
	if result.LinesBeforeSnapshot > 0 {
		result.LinesBeforeSnapshot++
	}
	return result
}
