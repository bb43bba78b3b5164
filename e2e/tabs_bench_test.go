package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
)

// BenchmarkEightTasks compares eight tasks at once with one alone, under a model that takes a second a step.
func BenchmarkEightTasks(b *testing.B) {
	o, site := newOnlooker(b), desks(b, atOnce)
	model := modeltest.Start(b, modeltest.Chat, func(turn modeltest.Turn) modeltest.Answer {
		time.Sleep(time.Second)
		return readsMarker(turn)
	})
	caller := o.world.Client(b, model.Env()...)
	run := func(tasks int) time.Duration {
		start := time.Now()
		results := make([]func() harness.Result, tasks)
		for desk := range results {
			results[desk] = caller.Go(b, "execute_task", harness.Args{"task": fmt.Sprint("Read ", site.URL("/desk/"), desk), "wait_seconds": 50})
		}
		for desk, result := range results {
			result().WantTask(b, "completed", markerOf(desk))
		}
		return time.Since(start)
	}
	run(1) // The first task opens the Hub.
	var one, eight time.Duration
	for b.Loop() {
		one += run(1)
		eight += run(atOnce)
	}
	b.ReportMetric(one.Seconds()/float64(b.N), "s/one")
	b.ReportMetric(eight.Seconds()/float64(b.N), "s/eight")
	b.ReportMetric(float64(eight)/float64(one), "eight/one")
}

// BenchmarkIdleHub measures the processor time of the Hub, and of its whole browser, beside open tasks that do nothing.
func BenchmarkIdleHub(b *testing.B) {
	// Tabs keep drawing for some seconds after their last step, and a new browser has chores of its own.
	const calming, window = 40 * time.Second, 10 * time.Second
	for _, tasks := range []int{0, atOnce} {
		b.Run(fmt.Sprint("tasks=", tasks), func(b *testing.B) {
			o, site := newOnlooker(b), desks(b, atOnce)
			o.world.Client(b).Execute(b, harness.Args{"task": "Open the Hub", "steps": []harness.Step{actStep("navigate", "url", site.URL("/own"))}}).WantTask(b, "completed")
			for desk := range tasks {
				o.world.Client(b).Act(b, actStep("navigate", "url", fmt.Sprint(site.URL("/desk/"), desk)), actType("Name", "clerk"))
			}
			hubTab := o.Hub(b)
			hubTab.CDP(b, "Performance.enable", nil, nil)
			time.Sleep(calming)
			hubBefore, allBefore := o.processorTime(b, hubTab)
			for b.Loop() {
				time.Sleep(window)
			}
			hub, all := o.processorTime(b, hubTab)
			b.ReportMetric(100*(hub-hubBefore)/b.Elapsed().Seconds(), "%core/hub")
			b.ReportMetric(100*(all-allBefore)/b.Elapsed().Seconds(), "%core/browser")
		})
	}
}

// processorTime returns the seconds that the Hub's process, and all of the browser's, have used so far.
func (o onlooker) processorTime(t testing.TB, hubTab *harness.Tab) (hub, all float64) {
	t.Helper()
	var performance struct {
		Metrics []struct {
			Name  string
			Value float64
		}
	}
	hubTab.CDP(t, "Performance.getMetrics", nil, &performance)
	for _, metric := range performance.Metrics {
		if metric.Name == "ProcessTime" {
			hub = metric.Value
		}
	}
	if hub == 0 {
		t.Fatal("the browser gave no processor time for the Hub")
	}
	var system struct{ ProcessInfo []struct{ CPUTime float64 } }
	o.CDP(t, "SystemInfo.getProcessInfo", nil, &system)
	for _, process := range system.ProcessInfo {
		all += process.CPUTime
	}
	return hub, all
}
