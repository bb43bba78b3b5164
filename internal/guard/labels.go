package guard

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/tabhand/tabhand/bridge/protocol"
)

// place is where a label stands, which decides how much it takes to make it sensitive.
type place int

const (
	// onLink is anything that may as well be a title. Only a short command counts.
	onLink place = iota
	onButton
	// inQuestion is a dialog's message, where the verb may be anywhere.
	inQuestion
)

const (
	maxLabelBytes = 2000
	// The longest that a command gets, in words or Chinese characters; anything longer is a title.
	linkWords, buttonWords = 4, 8
	linkRunes, buttonRunes = 8, 24
)

// wording is how one risk is put. Each pattern's first group is the verb.
type wording struct {
	risk protocol.Risk
	// command must open a clause; verb counts anywhere on a button or in a question.
	command, verb, chinese *regexp.Regexp
	// whole counts only as a button's entire label.
	whole *regexp.Regexp
}

func words(risk protocol.Risk, verbs, commands, whole, chinese string) wording {
	const (
		clause = `(?:^|[,.:;!&+/|·–—-] ?|\b(?:and|then|click to|tap to|slide to|hold to) )`
		filler = `(?:(?:yes|ok|please|confirm|permanently|really|now|also|bulk|quick|force|i understand),? )*`
	)
	return wording{
		risk:    risk,
		command: regexp.MustCompile(clause + filler + `(` + verbs + `|` + commands + `)\b`),
		verb:    regexp.MustCompile(`\b(` + verbs + `)\b`),
		chinese: regexp.MustCompile(`(` + chinese + `)`),
		whole:   regexp.MustCompile(`^(` + whole + `)$`),
	}
}

// wordings is compiled on first use, since most runs of the program weigh nothing.
var wordings = sync.OnceValue(func() []wording {
	return []wording{
		words(protocol.RiskPay,
			`pay|buy|(?:place|submit|confirm|complete|finish) (?:(?:your|my|the|this|an?) )?(?:order|bid|purchase|payment|booking|checkout|transfer|donation)`,
			`purchase|donate|(?:pre-?)?order now|book now|(?:make|send|authori[sz]e) (?:a )?payment|send money|transfer (?:money|funds|now)|withdraw|top up|start (?:my |your )?subscription`,
			`check ?out|order|transfer`,
			`支付|付款|付费|付費|购买|購買|下单|下單|结算|結算|结账|結帳|结帐|结帳|結賬|转账|轉帳|轉賬|汇款|匯款|充值|儲值|捐款|打赏|打賞|提现|提現|(?:提交|确认|確認|送出)(?:订单|訂單)`),
		words(protocol.RiskDelete,
			`delete|erase|destroy|(?:can ?not|can't) be undone`,
			`remove|purge|wipe|trash (?:this|it|all|selected)|(?:move|send) (?:\S+ ){0,3}to (?:the )?(?:trash|bin|recycle bin)|empty (?:the )?(?:trash|bin|recycle bin|spam)|(?:close|deactivate|terminate) (?:(?:my|your|this) )?account|deletion$`,
			`trash`,
			`删除|刪除|删掉|刪掉|移除|销毁|銷毀|清空(?:回收站|垃圾|废纸篓)|移[至到入動动]+(?:回收站|垃圾[桶箱]|废纸篓)|(?:注销|註銷)(?:账|帐|帳|賬)`),
		words(protocol.RiskSend,
			`send|resend`,
			`submit (?:(?:your|my|the) )?(?:message|application|request|feedback|enquiry|inquiry|report)`,
			`reply|reply all|invite`,
			`发送|發送|传送|傳送|送出|寄出|发出|發出|群发|群發`),
		words(protocol.RiskPublish,
			`publish|republish`,
			`post(?: (?:now|it|all|this|to|as|an?|your|my|comment|reply|review|answer|question|update|message|anonymously))|go live|make (?:\S+ ){0,2}public|share now|submit (?:(?:your|my|the) )?(?:comment|review|post|answer)`,
			`post|repost|tweet|retweet|comment|(?:save|review|confirm) (?:and|&) post`,
			`发布|發布|發佈|发佈|发表|發表|发帖|發帖|發文|刊登|张贴|張貼|提交(?:评论|評論)`),
		words(protocol.RiskCredentials,
			`(?:change|update|reset|set|save) (?:(?:your|my|the|a) )?(?:new )?(?:password|passphrase|e-?mail)`,
			`(?:enable|disable|turn on|turn off|set up) (?:two[- ](?:factor|step)|2fa|2-step|mfa)|(?:(?:re)?generate|create|add|rotate) (?:an? )?(?:new )?(?:(?:api|access|ssh|deploy|security) (?:key|token)|token|passkey|recovery codes)`,
			`add key`,
			`(?:修改|更改|更换|更換|變更|重置|重設)(?:登录|登入)?(?:密码|密碼|邮箱|郵箱|信箱|手机号|手機號)`),
	}
})

var (
	// declined precedes a verb that is turned down, explained or already done.
	declined = regexp.MustCompile(`(?:\b(?:don't|do not|not|never|undo|cancel|how to|ways? to|where to|best) |已|已经|已經|未|待|不|不要|取消|撤销|撤銷|撤回|如何|怎么|怎麼|怎样|怎樣|最新|最近|我的?)$`)
	// asNoun follows a verb that names a page or a setting, or whose object is nothing to lose.
	asNoun = regexp.MustCompile(`^(?:-\pL| (?:history|details|settings|preferences|options?|methods?|date|time|status|polic(?:y|ies)|orders|stubs?|slips?|rate|(?:all )?filters?|formatting|search)\b` +
		`|记录|記錄|紀錄|历史|歷史|方式|时间|時間|日期|人|者|状态|狀態|设置|設置|設定|帮助|须知|須知|指南|说明|說明|成功|失败|失敗|中心|宝|寶|会|會|于|於|的|线|線|筛选|篩選|格式)`)
	// quoted is the name of what is acted on, as in: Move “Hello world” to the Trash.
	quoted     = regexp.MustCompile(`“[^”]*”|"[^"]*"|「[^」]*」|《[^》]*》|\([^)]*\)`)
	messageBox = regexp.MustCompile(`^(?:(?:type|write|send|enter|add|leave) (?:an? |your )?(?:new )?(?:message|reply|comment)|message(?:$| [#@]| to )|reply\b|chat\b)|(?:输入|輸入|发送|發送|傳送)(?:消息|訊息|信息)`)
)

// plain gives a label in lower case, without invisible characters, odd forms of letters or icons.
func plain(label string) string {
	label = strings.Map(func(r rune) rune {
		switch {
		case unicode.In(r, unicode.Cf, unicode.Co, unicode.Variation_Selector):
			return -1
		case r == '_' || unicode.Is(unicode.So, r):
			return ' '
		case r == '’':
			return '\''
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(label[:min(len(label), maxLabelBytes)]))
	var spaced strings.Builder
	afterHan := false
	for _, word := range strings.Fields(label) {
		// Buttons space out short Chinese labels: 删 除.
		first, _ := utf8.DecodeRuneInString(word)
		if spaced.Len() > 0 && (!afterHan || !unicode.Is(unicode.Han, first)) {
			spaced.WriteByte(' ')
		}
		spaced.WriteString(word)
		last, _ := utf8.DecodeLastRuneInString(word)
		afterHan = unicode.Is(unicode.Han, last)
	}
	return spaced.String()
}

// essence gives a label in plain form, without what it quotes or the marks around it.
func essence(label string) string {
	label = plain(label)
	if bare := plain(quoted.ReplaceAllString(label, " ")); strings.ContainsFunc(bare, unicode.IsLetter) {
		label = bare
	}
	return strings.TrimFunc(label, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func riskOfLabel(label string, where place) protocol.Risk {
	label = essence(label)
	wordCount, runeCount := len(strings.Fields(label)), utf8.RuneCountInString(label)
	// The first verb decides, so that "Delete payment method" is a deletion.
	var risk protocol.Risk
	first := len(label)
	try := func(one wording, pattern *regexp.Regexp, applies bool) {
		if !applies {
			return
		}
		if at := findVerb(label, pattern); at < first {
			risk, first = one.risk, at
		}
	}
	for _, one := range wordings() {
		try(one, one.command, where != onLink || wordCount <= linkWords)
		try(one, one.whole, where == onButton)
		try(one, one.verb, where == inQuestion || where == onButton && wordCount <= buttonWords)
		try(one, one.chinese, where == inQuestion || runeCount <= linkRunes || where == onButton && runeCount <= buttonRunes)
	}
	if risk == "" && where == inQuestion {
		if _, asked, found := strings.Cut(label, " to "); found {
			return riskOfLabel(asked, onButton)
		}
	}
	return risk
}

// findVerb gives the offset of the first match that is meant as a command, or the label's length.
func findVerb(label string, pattern *regexp.Regexp) int {
	const longestDecline = 16
	for _, match := range pattern.FindAllStringSubmatchIndex(label, -1) {
		start, end := match[2], match[3]
		if !declined.MatchString(label[max(start-longestDecline, 0):start]) && !asNoun.MatchString(label[end:]) {
			return start
		}
	}
	return len(label)
}
