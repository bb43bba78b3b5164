package tool

// The task tools' names.
const (
	ExecuteTask = "execute_task"
	GetStatus   = "get_status"
	StopTask    = "stop_task"
	ResumeTask  = "resume_task"
	FinishTask  = "finish_task"
)

// Tasks returns the task tools.
func Tasks() []Tool {
	return []Tool{
		{
			Name: ExecuteTask,
			Description: "Do a task in the person's own logged-in browser. Returns the outcome, URL and a screenshot. " +
				`On "Task running." follow with get_status; on "Task waiting." do what it says. Never send a task twice.`,
			Input: object(fields{
				"task":           text("The whole goal, with every detail"),
				"guidance":       text(""),
				"sites":          list("The only hosts it may use", text("")),
				"steps":          list("As in browser_act; needs no model", Schema{Type: "object"}),
				"skill":          text("A skill to replay"),
				"params":         {Type: "object", Description: "Values by name, for skill or save_as"},
				"save_as":        text("Save as this skill"),
				"output_schema":  {Type: "object"},
				"max_steps":      integer(""),
				"max_tokens":     integer("In all"),
				"max_seconds":    number(""),
				"max_node_size":  integer(""),
				"max_token_size": integer("Of memory"),
				"wait_seconds":   number("Default 45"),
			}),
		},
		{
			Name:        GetStatus,
			Description: "With task_id, wait for that task's result. Without, list live tasks and skills.",
			Input:       object(fields{"task_id": text(""), "wait_seconds": number("")}),
			ReadOnly:    true,
		},
		{
			Name:        StopTask,
			Description: "Stop a task, or without task_id all of this client's.",
			Input:       object(fields{"task_id": text("")}),
		},
		{
			Name:        ResumeTask,
			Description: "Answer, steer or continue a task. Approves nothing.",
			Input:       object(fields{"task_id": text(""), "message": text(""), "wait_seconds": number("")}, "task_id"),
		},
		Finish(),
	}
}

// Finish returns finish_task.
func Finish() Tool {
	return Tool{
		Name:        FinishTask,
		Description: "End the task that you drive. Claim success only once the page has shown it.",
		Input: object(fields{
			"success": flag(""),
			"summary": jsonText("The answer, or what stood in the way"),
			"data":    jsonText("JSON for output_schema"),
			"task_id": text(""),
		}, "success", "summary"),
	}
}

// AskUser returns the tool with which the configured model puts a question to the person.
func AskUser() Tool {
	return Tool{
		Name:        "ask_user",
		Description: "Ask the person for what only they can give or do: a one-time code, a sign-in, a CAPTCHA, a choice. Waits for the answer.",
		Input:       object(fields{"question": text("")}, "question"),
	}
}
