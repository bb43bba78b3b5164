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
	return Object(Fields{
		"do": Choice("navigate", "back", "forward", "reload", "click", "hover", "type", "select", "check",
			"press", "scroll", "drag", "upload", "dialog", "wait", "tab"),
		"url":       Text(""),
		"target":    Text(""),
		"x":         Number(""),
		"y":         Number(""),
		"button":    Choice("left", "right", "middle"),
		"count":     Integer(""),
		"text":      Text(""),
		"append":    Flag(""),
		"submit":    Flag("Then press Enter"),
		"format":    Text(`"markdown" pastes rich text`),
		"value":     Text(""),
		"checked":   Flag(""),
		"key":       Text("Enter, Control+A"),
		"direction": Text("up, down, left or right"),
		"to":        Text(""),
		"files":     List("In the workspace", Text("")),
		"accept":    Flag(""),
		"gone":      Text("Text or target"),
		"seconds":   Number(""),
		"open":      Text(""),
		"switch":    Text(""),
		"close":     Text(""),
	}, "do")
}
