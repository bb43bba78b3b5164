//go:build soak

package soak

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
)

const (
	form = `<title>Form</title><form onsubmit="fetch('/send', {method: 'POST', body: new URLSearchParams(new FormData(this))})
		.then(() => this.replaceWith('Received')); return false"><label>Number <input name="n"></label></form>`
	// Of a client's tasks, one in driveEvery is driven by hand, and it exits during one in exitEvery.
	driveEvery, exitEvery = 7, 6
	formEvery             = 5
	waitSeconds           = 150
)

var (
	errand = regexp.MustCompile(`Send (\d+) at (http://[\d.:]+)`)
	// cutOff is how results speak of a step that a reload of the Hub interrupted.
	cutOff = regexp.MustCompile(`may have happened|lost`)
)

func (r *run) wording(number int) string {
	return fmt.Sprintf("Send %d at %s", number, r.site.URL(""))
}

// steps sends the number to the site: mostly in an address, which is cheap, and at times by its form.
func steps(number int, site string) []harness.Step {
	if number%formEvery != 0 {
		return []harness.Step{{"do": "navigate", "url": fmt.Sprint(site, "/send?n=", number)}}
	}
	return []harness.Step{
		{"do": "navigate", "url": site + "/form"},
		{"do": "type", "target": "Number", "text": strconv.Itoa(number), "submit": true},
		{"do": "wait", "text": "Received"},
	}
}

// sendsNumber plays a model that tries once, and reports what it was told.
func sendsNumber(turn modeltest.Turn) modeltest.Answer {
	if turn.Number > 0 {
		return modeltest.Finish(strings.Contains(turn.Result, "Received") && !strings.Contains(turn.Result, "failed") && !cutOff.MatchString(turn.Result), turn.Result)
	}
	words := errand.FindStringSubmatch(fmt.Sprint(turn.System, turn.Messages))
	number, _ := strconv.Atoi(words[1]) // The pattern allows only digits.
	return modeltest.Call("browser_act", harness.Args{"steps": steps(number, words[2])})
}

// call plays one client until the tasks run out. The first has a model. The odd ones exit now and
// then in the middle of a task, in good order and by a crash in turn; the rest last the whole run.
func (r *run) call(t *testing.T, index int) {
	defer func() {
		// After a failure, nobody may be left waiting for this client.
		for range r.numbers {
			r.underWay.Done()
		}
	}()
	env, hasModel := r.person.Env, index == 0
	if hasModel {
		env = slices.Concat(env, r.model.Env())
	}
	client, count := r.world.Client(t, env...), 0
	for number := range r.numbers {
		count++
		func() {
			defer r.underWay.Done()
			reloads, source := r.reloads.Load(), "list"
			task := harness.Args{"task": r.wording(number), "wait_seconds": waitSeconds}
			list := steps(number, r.site.URL(""))
			var result harness.Result
			switch {
			case hasModel:
				source, result = "model", client.Execute(t, task)
			case index%2 == 1 && count%exitEvery == 0:
				task["steps"], task["wait_seconds"] = list, 0
				id := client.Call(t, "execute_task", task).TaskID(t)
				if r.exits.Add(1)%2 == 0 {
					client.Kill(t)
				}
				client.Close()
				client = r.world.Client(t, env...)
				result = client.Await(t, client.Call(t, "get_status", harness.Args{"task_id": id, "wait_seconds": waitSeconds}))
			case count%driveEvery == 0:
				id := client.Call(t, "execute_task", task).WantTask(t, "waiting").TaskID(t)
				acted := client.Call(t, "browser_act", harness.Args{"task_id": id, "steps": list})
				source, result = "caller", client.Call(t, "finish_task", harness.Args{"task_id": id, "success": !acted.IsError, "summary": acted.Text})
			default:
				task["steps"] = list
				result = client.Execute(t, task)
			}
			// The tasks handed out just after a reload may still meet it.
			struck := r.reloads.Load() != reloads || reloads > 0 && int64(number) < r.lastReload.Load()+clients
			r.settle(t, client, number, source, result, struck)
		}()
	}
}

// settle sees a task to its end and records it. Only a reload of the Hub excuses one that is not completed.
func (r *run) settle(t *testing.T, client *harness.Client, number int, source string, result harness.Result, struck bool) {
	id := result.TaskID(t)
	if result.Headline() != "Task completed." && (!struck || !cutOff.MatchString(result.Text)) {
		t.Fatalf("task %d (%s, Hub reloaded: %t) fell short: %s", number, source, struck, result)
	}
	if result.Headline() == "Task waiting." {
		result = client.Await(t, client.Call(t, "resume_task", harness.Args{"task_id": id, "wait_seconds": waitSeconds}))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.endings[number] = ending{id, source, strings.TrimSuffix(strings.TrimPrefix(result.Headline(), "Task "), ".")}
}
