package agent

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/tabhand/tabhand/internal/agent/model"
	"github.com/tabhand/tabhand/internal/text/spelling"
	"github.com/tabhand/tabhand/internal/tool"
)

const (
	nudge = "You called no tool, so nothing happened. Call a tool to go on, or finish_task to end the task."
	// cutShort keeps a model from writing the same reply again, in the belief that only its JSON was wrong.
	cutShort = "Your reply was cut off at the server's limit on its length. Write less, with fewer steps in one call."
)

// act runs a reply's calls in turn. Each was planned on the strength of those before it, so after a
// failure the rest are not run; nor are any that the person's latest words may have outdated.
func (a *Agent) act(ctx context.Context, reply model.Reply) (trace, error) {
	var done trace
	if len(reply.Message.Calls) == 0 {
		if reply.Truncated {
			return done, a.memory.add(remark(cutShort + " " + nudge))
		}
		return done, a.memory.add(remark(nudge))
	}
	var heard []News
	var skip string
	for i, call := range reply.Message.Calls {
		if skip == "" {
			var err error
			if heard, err = a.listen(ctx); err != nil {
				skip = "the task was interrupted"
			} else if len(heard) > 0 {
				skip = "the person stepped in, as the next message says"
			}
		}
		result := answer(call, tool.Errorf("Not run, because %s.", skip))
		if skip == "" {
			result = a.run(ctx, call, &done)
			if ctx.Err() != nil && a.tool(call.Name).Rejoin != nil {
				return done, context.Cause(ctx)
			}
			if reply.Truncated && result.IsError && i == len(reply.Message.Calls)-1 {
				result.Text += "\n" + cutShort
			}
		}
		if err := a.memory.add(result); err != nil {
			return done, err
		}
		switch {
		case skip != "":
		case a.ending != nil:
			skip = "the task had ended"
		case result.IsError || ctx.Err() != nil:
			skip = "the call before it did not succeed"
		case a.watch.isOutOfTime():
			skip = "the task was out of time"
		}
	}
	if err := a.hear(heard); err != nil || a.ending != nil {
		return done, err
	}
	return done, context.Cause(ctx)
}

func (a *Agent) run(ctx context.Context, call model.Call, done *trace) entry {
	const questionTokens = 200
	tool := a.tool(call.Name)
	a.noted = nil
	result := tool.Run(ctx, call.Arguments)
	e := answer(call, result)
	e.Note = a.noted
	switch {
	case tool.FromPerson && !result.IsError:
		e.Pinned = fmt.Sprintf("You asked, in your own words: %s\n%s", shorten(string(call.Arguments), questionTokens), result.Text)
	case tool.Shows != nil:
		e.Sight = tool.Shows(call.Arguments, result)
	}
	done.add(tool, call, result, e.Sight)
	return e
}

// tool returns the tool of a name, or one that says that there is none.
func (a *Agent) tool(name string) Tool {
	names := make([]string, len(a.offered))
	for i, offered := range a.offered {
		if offered.Name == name {
			return offered
		}
		names[i] = offered.Name
	}
	return Tool{Run: func(context.Context, json.RawMessage) tool.Result {
		return tool.Errorf("There is no tool %.60q. %s", name, spelling.Hint(name, names))
	}}
}

func answer(call model.Call, result tool.Result) entry {
	message := model.Message{Role: model.ToolResult, CallID: call.ID, Text: result.Text, IsError: result.IsError}
	for _, image := range result.Images {
		message.Images = append(message.Images, model.Image{Type: image.Type, Data: image.Data})
	}
	return entry{Message: message}
}

func (a *Agent) listen(ctx context.Context) ([]News, error) {
	before := a.watch.worked()
	news, err := a.News(ctx)
	a.watch.excused += a.watch.worked() - before
	return news, err
}

func (a *Agent) hear(news []News) error {
	for _, one := range news {
		a.watch.circles = circles{}
		e := remark(one.Text)
		e.Passing = !one.FromPerson
		if err := a.memory.add(e); err != nil {
			return err
		}
		if one.Heard != nil {
			one.Heard()
		}
	}
	return nil
}
