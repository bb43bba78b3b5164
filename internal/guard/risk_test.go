package guard

import (
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
)

func TestRiskOfClicks(t *testing.T) {
	for role, labels := range map[string]map[protocol.Risk][]string{
		"button": {
			"pay":         {"Pay $42.00", "Place your order", "Buy now", "Confirm and pay", "Complete purchase", "Apple Pay", "Send money", "Check out", "立即支付", "確認付款", "提交订单", "用支付宝付款"},
			"delete":      {"Delete", "🗑️ DELETE", "Ｄｅｌｅｔｅ", "De\u200blete", "Yes, delete it", "Delete payment method", "Delete post", "Move to Trash", "Remove from list", "I understand the consequences, delete this repository", "删 除", "永久刪除"},
			"send":        {"Send", "Send \u202a(Ctrl-Enter)\u202c", "Schedule send", "Save & send", "Resend code", "Submit application", "发送", "傳送訊息"},
			"publish":     {"Publish", "Publish…", "Post", "Post comment", "Tweet", "Make this repository public", "发布文章", "發佈"},
			"credentials": {"Change password", "Update your email address", "Turn off two-factor authentication", "Generate new token", "修改密码"},
			"": {"", "Update email preferences", "Forgot password?", "Save draft", "Sign in", "Search", "Next", "Sender", "Posts", "Published", "Payment history", "New post", "Post settings", "Don’t send", "Undo send",
				"Remove filter", "Add to cart", "Sort order", "Purchase history", "Publish date", "Deleted items", "已发送", "支付方式", "发布时间", "取消发布", "发送人"},
		},
		"link": {
			"pay":    {"Buy now", "去支付"},
			"delete": {"Delete", "Move “How to pay less tax” to the Trash", "Delete “Hello world” permanently", "删除"},
			"": {"How to delete your account", "Delete your old accounts in five easy steps", "Why we publish our prices", "Best Buy", "Post", "Trash (3)",
				"Sent", "Checkout", "Pay-per-view", "Post office", "苹果发布新款手机引发市场关注", "如何删除账号", "已删除"},
		},
		"clickable": {"publish": {"Post"}, "delete": {"Delete"}, "": {"Council votes to delete old records"}},
		"textbox":   {"": {"Send to", "Pay"}},
		"checkbox":  {"": {"Send me news"}},
	} {
		for want, names := range labels {
			for _, name := range names {
				if got := RiskOf(protocol.Step{Do: protocol.Click}, &protocol.Subject{Role: role, Name: name}, ""); got != want {
					t.Errorf("a click on %s %q has the risk %q, want %q", role, name, got, want)
				}
			}
		}
	}
}

func TestRiskOfOtherSteps(t *testing.T) {
	press := func(key string) protocol.Step { return protocol.Step{Do: protocol.Press, Key: key} }
	accept := protocol.Step{Do: protocol.Dialog, Accept: new(true)}
	for _, c := range []struct {
		step                protocol.Step
		role, name, submits string
		want                protocol.Risk
	}{
		{protocol.Step{Do: protocol.Type, Submit: true}, "textbox", "Card", "Pay now", "pay"},
		{protocol.Step{Do: protocol.Type}, "textbox", "Card", "Pay now", ""},
		{protocol.Step{Do: protocol.Type, Submit: true}, "searchbox", "Send to", "Search", ""},
		{protocol.Step{Do: protocol.Type, Submit: true}, "textbox", "Message #general", "", "send"},
		{protocol.Step{Do: protocol.Click}, "textbox", "Card", "Pay now", ""},
		{protocol.Step{Do: protocol.Click}, "img", "", "Delete", "delete"},
		{protocol.Step{Do: protocol.Click, Button: "right"}, "button", "Delete", "", ""},
		{protocol.Step{Do: protocol.Hover}, "button", "Delete", "", ""},
		{protocol.Step{Do: protocol.Drag}, "button", "Slide to pay", "", "pay"},
		{protocol.Step{Do: protocol.Drag}, "link", "Delete account", "", "delete"},
		{protocol.Step{Do: protocol.Upload}, "button", "Pay now", "", "pay"},
		{protocol.Step{Do: protocol.Upload}, "button", "Choose a file", "", ""},
		{protocol.Step{Do: protocol.Check}, "button", "Publish", "", "publish"},
		{protocol.Step{Do: protocol.Check}, "checkbox", "Send me news", "", ""},
		{protocol.Step{Do: protocol.Select, Value: new("x")}, "button", "Pay now", "", "pay"},
		{protocol.Step{Do: protocol.Select, Value: new("Delete")}, "button", "Actions", "", "delete"},
		{protocol.Step{Do: protocol.Select, Value: new("Move to Trash")}, "combobox", "Bulk actions", "", "delete"},
		{protocol.Step{Do: protocol.Select, Value: new("Post")}, "combobox", "Send by", "", ""},
		{protocol.Step{Do: protocol.Type, Text: new("5\n")}, "textbox", "Amount", "Pay", "pay"},
		{protocol.Step{Do: protocol.Type, Text: new("Dear Ada,\nhello")}, "textbox", "Message", "", ""},
		{protocol.Step{Do: protocol.Type, Text: new("x")}, "clickable", "Pay now", "", "pay"},
		{press("Enter"), "checkbox", "Gift wrap", "Place order", "pay"},
		{press("Enter"), "button", "Cancel", "Place order", ""},
		{press("Space"), "textbox", "Card", "Pay now", ""},
		{press("Tab"), "button", "Delete", "", ""},
		{press("Control+Enter"), "textbox", "Body", "", "send"},
		{press("Shift+Enter"), "textbox", "Message", "", ""},
		{accept, "confirm", "Are you quite sure that you want to permanently delete these 3 files?", "", "delete"},
		{accept, "confirm", "Do you want to remove Ada from the team?", "", "delete"},
		{accept, "confirm", "确定要删除这篇文章吗？", "", "delete"},
		{accept, "confirm", "Switch to dark mode?", "", ""},
		{accept, "alert", "Could not send", "", ""},
		{protocol.Step{Do: protocol.Dialog, Accept: new(false)}, "confirm", "Delete it?", "", ""},
	} {
		if got := RiskOf(c.step, &protocol.Subject{Role: c.role, Name: c.name}, c.submits); got != c.want {
			t.Errorf("%s %s on %s %q in %q has the risk %q, want %q", c.step.Do, c.step.Key, c.role, c.name, c.submits, got, c.want)
		}
	}
	for _, key := range []string{"Enter", " enter ", "RETURN", "En-ter", "re_turn", "\r", "\n", "Shift+Enter", "ctrl + return", "\ufeffEnter", " ", "Space", "space bar", "Shift+Spacebar"} {
		if RiskOf(press(key), &protocol.Subject{Role: "button", Name: "Delete"}, "") != "delete" {
			t.Errorf("the key %q presses a button unasked", key)
		}
	}
	if RiskOf(press("Enter"), nil, "") != "" {
		t.Error("Enter with nothing focused is sensitive")
	}
}

func TestOnlyUnmistakableCommandsAskFirst(t *testing.T) {
	click := protocol.Step{Do: protocol.Click}
	for role, labels := range map[string]map[bool][]string{
		"button": {
			true: {"Pay now", "Send money", "Pay $42.00", "Buy now", "Place your order", "Confirm and pay", "Send", "Send \u202a(Ctrl-Enter)\u202c", "Save & send", "Delete", "Yes, delete it",
				"Delete “Draft text”", "Move to Trash", "Remove permanently", "Publish", "Post comment", "立即支付", "发送", "删 除", "發佈"},
			false: {"Remove filter", "Remove", "Delete…", "Delete...", "Publish…", "Send options", "Send ▾", "Send to back", "Reply", "Post", "Comment", "Buy", "Check out",
				"Payment methods", "Pay later", "Apple Pay", "Delete draft text", "Change password", "Save", "删除…", "购买", "移除", "发送设置"},
		},
		"link": {true: {"Delete", "Buy now"}, false: {"Buy", "Payment methods", "How to delete your account"}},
		"tab":  {false: {"Send", "Post", "Buy"}},
	} {
		for want, names := range labels {
			for _, name := range names {
				if got := AsksFirst(click, &protocol.Subject{Role: role, Name: name}, ""); got != want {
					t.Errorf("a click on %s %q asks first: %t, want %t", role, name, got, want)
				}
			}
		}
	}
	enter, accept := protocol.Step{Do: protocol.Type, Submit: true}, protocol.Step{Do: protocol.Dialog, Accept: new(true)}
	for _, c := range []struct {
		step                protocol.Step
		role, name, submits string
		want                bool
	}{
		{enter, "textbox", "Card", "Pay now", true},
		{enter, "textbox", "Title", "Post", false},
		{enter, "textbox", "Message #general", "", true},
		{protocol.Step{Do: protocol.Press, Key: "Control+Enter"}, "textbox", "Formula", "", false},
		{click, "img", "", "Delete", true},
		{protocol.Step{Do: protocol.Select, Value: new("Delete")}, "button", "Actions", "", true},
		{protocol.Step{Do: protocol.Select, Value: new("Move to Trash")}, "combobox", "Bulk actions", "", false},
		{accept, "confirm", "Do you want to remove Ada from the team?", "", true},
		{accept, "confirm", "Switch to dark mode?", "", false},
	} {
		if got := AsksFirst(c.step, &protocol.Subject{Role: c.role, Name: c.name}, c.submits); got != c.want {
			t.Errorf("%s on %s %q in %q asks first: %t, want %t", c.step.Do, c.role, c.name, c.submits, got, c.want)
		}
	}
}
