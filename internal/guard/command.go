package guard

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tabhand/tabhand/bridge/protocol"
)

// opensMore ends the label of a control that opens a dialog or a menu.
var opensMore = []string{"...", "…", "⋯", "▾", "▼", "⌄", "›", ">"}

// mistakable matches commands that as often open a form, choose an option or edit what is not saved yet.
var mistakable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:buy|purchase|donate|withdraw|top up|make a payment|send (?:feedback|us .*)` +
		`|购买|購買|去?[结結][算账帳帐賬]|[转轉][账帳賬]|充值|儲值|提[现現]|打[赏賞]|捐款|发帖|發帖|發文)$` +
		`|^(?:remove|移除)|^pay (?:later|with|by|in|monthly|yearly|annually)\b|^send (?:to back|backwards?|later|as|from)\b` +
		`|^(?:delete|erase) (?:\S+ ){0,2}(?:text|selection|character|word|line|column|block|filters?)$|^[删刪]除.{0,4}(?:文字|文本|字符|条件|條件)$`)
})

// isUnmistakable reports whether a label, in which that risk was recognised, can only be the command to do it now.
func isUnmistakable(label string, where place, risk protocol.Risk) bool {
	if where == inQuestion {
		return true
	}
	// "Change password" mostly leads to the form for it.
	if risk == protocol.RiskCredentials || slices.ContainsFunc(opensMore, func(end string) bool { return strings.HasSuffix(strings.TrimSpace(label), end) }) {
		return false
	}
	label = essence(label)
	if mistakable().MatchString(label) && !strings.Contains(label, "permanently") {
		return false
	}
	// A verb that opens no clause, or that is also a noun, as Post and Reply are, is not enough.
	return slices.ContainsFunc(wordings(), func(one wording) bool {
		return one.risk == risk && min(findVerb(label, one.command), findVerb(label, one.chinese)) < len(label)
	})
}
