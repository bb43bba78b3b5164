package tool

// Browser returns the browser tools.
func Browser() []Tool {
	all := []Tool{
		{
			Name:        "browser_navigate",
			Description: "Open a URL in the person's logged-in browser. Returns a snapshot.",
			Input:       object(fields{"url": text("")}, "url"),
		},
		{
			Name:        "browser_snapshot",
			Description: `The viewport and its surroundings as text, with a ref for each control: [e12] button "Publish".`,
			Input: object(fields{
				"find":   text("Search the whole page"),
				"target": text("One region"),
				"cursor": text(""),
			}),
			ReadOnly: true,
		},
		{
			Name: "browser_act",
			Description: "Run steps in order, stop at the first failure, and return what changed. Batch all that you can. " +
				`A target is a ref (e12), css=#id, role and name (button "Publish"), or a visible name or label, resolved when its step runs. ` +
				"Steps: " + StepUsage() + ". {{secret:NAME}} in text types a stored secret.",
			Input: object(fields{"steps": list("", StepSchema())}, "steps"),
		},
		{
			Name:        "browser_click",
			Description: "Click one target and return what changed.",
			Input:       object(fields{"target": text(""), "selector": text("CSS")}),
		},
		{
			Name:        "browser_type",
			Description: "Replace a field's text and return what changed.",
			Input:       object(fields{"target": text(""), "selector": text("CSS"), "text": text(""), "submit": flag("")}, "text"),
		},
		{
			Name:        "browser_screenshot",
			Description: "A picture of the page or a target.",
			Input:       object(fields{"target": text(""), "full_page": flag(""), "marks": flag("Draw refs on it")}),
			ReadOnly:    true,
		},
		{
			Name:        "browser_extract",
			Description: "Read the whole page as Markdown, or its tables and repeated items as CSV or JSON.",
			Input: object(fields{
				"target":    text(""),
				"format":    choice("markdown", "csv", "json"),
				"next":      text(`The next-page target, or "scroll"`),
				"max_pages": integer(""),
				"cursor":    text(""),
			}),
		},
	}
	for _, tool := range all {
		tool.Input.Properties["task_id"] = text("")
	}
	return all
}
