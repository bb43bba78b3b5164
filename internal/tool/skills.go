package tool

// ReadSkill returns the tool with which the configured model opens a skill.
func ReadSkill() Tool {
	return Tool{
		Name:        "read_skill",
		Description: "Read a listed skill's instructions and steps.",
		Input:       Object(Fields{"name": Text("")}, "name"),
		ReadOnly:    true,
	}
}
