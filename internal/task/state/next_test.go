package state

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
)

var inPlace = []Kind{StartStep, StartStep, StartStep, ContinueStep, FinishStep, Ask, CloseAsk, Pause, ConfirmPause, Unpause, Unpause, TellTouched, Obstruct, Queue, Dequeue}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// randomEvent gives stale, early and doubled events as often as timely ones.
func randomEvent(random *rand.Rand, s State) Event {
	e := Event{Kind: pick(random, inPlace...), Number: s.Steps + random.IntN(4) - 2}
	if random.IntN(3) == 0 {
		if e.Kind = pick(random, Moves...).On; e.Kind == End && random.IntN(4) > 0 {
			e.Kind = Drive
		}
	}
	if e.Kind == ConfirmPause {
		e.Number = s.Pauses - random.IntN(2)
	}
	if e.Kind == End {
		e.End = pick(random, protocol.Completed, protocol.Failed, protocol.Stopped)
	}
	e.Ask = &protocol.Ask{ID: pick(random, "a", "b")}
	e.Hold = pick(random, protocol.HoldPaused, protocol.HoldTakenOver)
	e.Obstacle.Wait = pick(random, "", "", ForBrowser, ForChild, ForParent)
	return e
}

// world is what the effects have done, kept apart from the state that asked for them.
type world struct {
	started         map[int]bool
	driven, paused  bool
	finished        bool
	storedPause     protocol.Hold
	storedInterrupt bool
}

func (w *world) follow(t *testing.T, e Event, after State, effects []Effect) {
	t.Helper()
	switch e.Kind { //nolint:exhaustive // The others change nothing that is checked here.
	case HandOver, Interrupt, Orphan, Return:
		w.driven = false
	case Call:
		effects = append(effects, Launch)
	case Pause, Unpause:
		w.paused = e.Kind == Pause
	case Reopen:
		w.finished = false
	}
	for _, effect := range effects {
		if w.finished && effect != FreeSlot && effect != Release {
			t.Fatalf("an ended task does %q on %q", effect, e.Kind)
		}
		switch effect {
		case Launch, Relaunch:
			if w.driven {
				t.Fatalf("%q gives the task a second driver", e.Kind)
			}
			w.driven = true
		case JournalStep:
			if e.Kind == StartStep && w.started[e.Number] || w.paused || !w.driven {
				t.Fatalf("step %d starts in %+v", e.Number, w)
			}
			w.started[e.Number] = true
		case Finish:
			w.finished = true
		case StorePause:
			w.storedPause = after.Pause
		case StoreInterruption:
			w.storedInterrupt = after.Phase == Interrupted
		case PauseHub, FreeSlot, Release:
		}
	}
	if w.storedPause != after.Pause || !after.Over() && w.storedInterrupt != (after.Phase == Interrupted) {
		t.Fatalf("a restart would find %+v after %q left %+v", w, e.Kind, after)
	}
}

func TestRandomLives(t *testing.T) {
	reached, steps := map[Phase]bool{}, 0
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		s := pick(random, State{Phase: Ready}, State{Phase: Orphaned}, State{Phase: Idle}, State{Phase: Viewed, End: protocol.Failed})
		w := world{started: map[int]bool{}, finished: s.Over()}
		for range 200 {
			e := randomEvent(random, s)
			next, effects, err := Next(s, e)
			if err != nil {
				if next != s || effects != nil {
					t.Fatalf("seed %d: the refused %q changed %+v", seed, e.Kind, s)
				}
				continue
			}
			if s.Over() && e.Kind != Reopen && next.End != s.End {
				t.Fatalf("seed %d: %q changed the end of %+v", seed, e.Kind, s)
			}
			w.follow(t, e, next, effects)
			s, reached[next.Phase] = next, true
			if shown := s.Show(); shown.State == protocol.Waiting {
				if !slices.Contains(effects, FreeSlot) {
					t.Fatalf("seed %d: %+v waits and keeps its slot", seed, s)
				}
				wantEndable(t, s)
			}
			if s.Phase == Ended && random.IntN(2) == 0 { // It is read from the store again.
				s, w.driven = State{Phase: Viewed, End: s.End, Steps: s.Steps, Pause: s.Pause, Confirmed: s.Pause != ""}, false
			}
		}
		steps += len(w.started)
	}
	if len(reached) != len(Phases) || steps < 2000 {
		t.Errorf("the lives reached only %v, and took %d steps", reached, steps)
	}
}

func wantEndable(t *testing.T, s State) {
	t.Helper()
	ending, effects, err := Next(s, Event{Kind: End, End: protocol.Stopped})
	ended, _, closeErr := Next(ending, Event{Kind: Close, Summary: "over"})
	if err != nil || closeErr != nil || !slices.Contains(effects, Finish) || ended.Show() != (Shown{State: protocol.Stopped, Text: "over"}) {
		t.Fatalf("%+v cannot be ended: %v, %v", s, err, closeErr)
	}
}

func TestAnOldConfirmationDoesNotShowANewPause(t *testing.T) {
	s := State{Phase: Driving}
	for _, e := range []Event{{Kind: Pause, Hold: protocol.HoldPaused}, {Kind: Unpause}, {Kind: Pause, Hold: protocol.HoldPaused}, {Kind: ConfirmPause, Number: 1}} {
		s, _, _ = Next(s, e)
	}
	if shown := s.Show(); shown.State != protocol.Running {
		t.Errorf("shown as %+v while the Hub may still act", shown)
	}
	if s, _, _ = Next(s, Event{Kind: ConfirmPause, Number: 2}); s.Show().Hold != protocol.HoldPaused {
		t.Errorf("shown as %+v", s.Show())
	}
}
