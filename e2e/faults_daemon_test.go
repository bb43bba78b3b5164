package e2e

import (
	"sync/atomic"
	"testing"

	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
)

func TestAModelsTaskOutlivesTheDaemonButNotForEver(t *testing.T) {
	t.Parallel()
	const recoveries = 5
	var mayFinish atomic.Bool
	model := modeltest.Start(t, modeltest.Chat, func(modeltest.Turn) modeltest.Answer {
		if mayFinish.Load() {
			return modeltest.Finish(true, "Thought through")
		}
		return modeltest.Hang()
	})
	asked := func(times int) {
		harness.Eventually(t, "the model to be asked", func() bool { return len(model.Turns()) == times })
	}
	world := harness.NewWorld(t)
	owner, keyless := world.Client(t, model.Env()...), world.Client(t)
	status := harness.Args{"task_id": owner.Call(t, "execute_task", harness.Args{"task": "Think", "wait_seconds": 0}).TaskID(t)}
	asked(1)

	world.KillDaemon(t)
	keyless.Call(t, "get_status", status).WantTask(t, "waiting", "daemon ended")
	askStatus(t, owner) // Any call brings the key.
	asked(2)

	wait := owner.Go(t, "get_status", harness.Args{"task_id": status["task_id"], "wait_seconds": 150})
	for crash := 2; crash <= recoveries; crash++ {
		world.KillDaemon(t)
		askStatus(t, owner)
		asked(crash + 1)
	}
	world.KillDaemon(t)
	wait().WantTask(t, "waiting", "already recovered 5 times")
	world.KillDaemon(t)
	owner.Call(t, "get_status", status).WantTask(t, "waiting", "already recovered 5 times")

	mayFinish.Store(true)
	owner.Await(t, owner.Call(t, "resume_task", status)).WantTask(t, "completed", "Thought through")
	asked(recoveries + 2)
}
