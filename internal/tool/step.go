package tool

// StepUsage lists the verbs with their fields, for a tool's description.
func StepUsage() string {
	return "navigate{url}, back, forward, reload, click/hover{target or x,y; button, count}, " +
		"type{target, text; append, submit, format}, select{target, value}, check{target, checked}, press{key}, " +
		"scroll{direction; target}, drag{target, to}, upload{target, files}, dialog{accept; text}, " +
		"wait{text, target, gone or seconds}, tab{open: URL, switch or close: id}"
}

// StepSchema is the schema of one step.
func StepSchema() Schema {
	return object(fields{
		"do": choice("navigate", "back", "forward", "reload", "click", "hover", "type", "select", "check",
			"press", "scroll", "drag", "upload", "dialog", "wait", "tab"),
		"url":       text(""),
		"target":    text(""),
		"x":         number(""),
		"y":         number(""),
		"button":    choice("left", "right", "middle"),
		"count":     integer(""),
		"text":      text(""),
		"append":    flag(""),
		"submit":    flag("Then press Enter"),
		"format":    text(`"markdown" pastes rich text`),
		"value":     text(""),
		"checked":   flag(""),
		"key":       text("Enter, Control+A"),
		"direction": text("up, down, left or right"),
		"to":        text(""),
		"files":     list("In the workspace", text("")),
		"accept":    flag(""),
		"gone":      text("Text or target"),
		"seconds":   number(""),
		"open":      text(""),
		"switch":    text(""),
		"close":     text(""),
	}, "do")
}
