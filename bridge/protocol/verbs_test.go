package protocol

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func parse(t *testing.T, text string) (step Step) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &step); err != nil {
		t.Fatal(err)
	}
	return step
}

func TestEachRowNamesOnlyItsOwnFields(t *testing.T) {
	keys, taken := map[PhraseKey]bool{}, map[string]bool{}
	for _, spec := range Verbs {
		own := spec.Verb.FieldNames()
		for _, name := range own {
			if _, exists := StepFields[name]; !exists {
				t.Errorf("%s takes %q, which Step lacks", spec.Verb, name)
			}
			taken[name] = true
		}
		if spec.Effect == "" || len(spec.Phrases) == 0 || spec.Phrases[len(spec.Phrases)-1].When != nil {
			t.Errorf("%s needs an Effect, and a last phrase with no When", spec.Verb)
		}
		named := slices.Concat(spec.Submits, spec.Repeatable, spec.OpensPage, spec.IgnoresSite)
		for _, phrase := range spec.Phrases {
			if keys[phrase.Key] {
				t.Errorf("two phrases have the key %s", phrase.Key)
			}
			keys[phrase.Key] = true
			inPhrase := slices.Concat(phrase.When, slot.FindAllString(phrase.English, -1))
			named = append(named, slices.DeleteFunc(inPhrase, func(name string) bool { return strings.Trim(name, `!"{}`) == "subject" })...)
		}
		for _, name := range named {
			if name, _, _ = strings.Cut(strings.Trim(name, `!"{}`), "="); !slices.Contains(own, name) {
				t.Errorf("the row of %s names %q, which is not among its fields", spec.Verb, name)
			}
		}
	}
	for name := range StepFields {
		if !taken[name] {
			t.Errorf("no verb takes the field %q", name)
		}
	}
}

func TestWhatAStepMayDoDependsOnItsFields(t *testing.T) {
	for given, want := range map[string]string{
		`{"do":"type","target":"A","text":""}`:                "input fills site",
		`{"do":"type","target":"A","text":"x","append":true}`: "input site",
		`{"do":"type","target":"A","text":"x","submit":true}`: "input site",
		`{"do":"type","target":"A","text":"x","replace":"y"}`: "input site",
		`{"do":"type","target":"A","text":"x\n"}`:             "input site",
		`{"do":"select","target":"A","value":"x"}`:            "input site",
		`{"do":"dialog","accept":true}`:                       "input site",
		`{"do":"dialog","accept":false}`:                      "input",
		`{"do":"wait","gone":"A"}`:                            "repeats site",
		`{"do":"wait","seconds":1}`:                           "repeats",
		`{"do":"scroll"}`:                                     "site",
		`{"do":"navigate","url":"https://a.example"}`:         "opens",
		`{"do":"tab","open":"https://a.example"}`:             "opens",
		`{"do":"tab","switch":"t2"}`:                          "",
		`{"do":"reload"}`:                                     "",
		`{"do":"no-such-verb"}`:                               "input site",
	} {
		step := parse(t, given)
		for trait, holds := range map[string]bool{
			"input": step.SendsInput(), "fills": step.OnlyFills(), "repeats": step.RepeatsFreely(), "opens": step.OpensPage(), "site": step.UsesSite(),
		} {
			if holds != strings.Contains(want, trait) {
				t.Errorf("%s: %s is %t", given, trait, holds)
			}
		}
	}
}

func TestFieldsThatExcludeEachOtherAreRefused(t *testing.T) {
	for given, want := range map[string]string{
		`{"do":"drag","target":"A","dx":-5}`:                                "",
		`{"do":"drag","target":"A","x":1,"y":2}`:                            "",
		`{"do":"drag","x":1,"y":2,"to":"B"}`:                                "",
		`{"do":"drag","x":1,"y":2}`:                                         `needs "to"`,
		`{"do":"drag","target":"A","x":0,"y":0}`:                            `needs "to"`,
		`{"do":"drag","target":"A","x":-1,"y":2}`:                           "inside the screenshot",
		`{"do":"drag","dx":5}`:                                              `needs a "target"`,
		`{"do":"drag","target":"A","to":"B","dy":5}`:                        "not both",
		`{"do":"press","key":"a","count":101}`:                              "from 1 to 100",
		`{"do":"type","target":"A","text":"x","replace":"y","append":true}`: "not both",
	} {
		step := parse(t, given)
		if err := step.Check(); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", given, err, want)
		}
	}
}

func TestStepsAreWorded(t *testing.T) {
	subject := &Subject{Role: "button", Name: "Pay {text}"}
	for _, c := range []struct {
		step    string
		subject *Subject
		want    string
	}{
		{`{"do":"click","target":"e1","count":2}`, subject, `Click button "Pay {text}"`},
		{`{"do":"click","x":0,"y":4.5}`, nil, `Click the point 0, 4.5`},
		{`{"do":"hover","target":"e1"}`, &Subject{Role: "img"}, `Hover over img`},
		{`{"do":"type","target":"Q","text":"a\n{target}","submit":true}`, nil, `Type "a {target}" into Q and press Enter`},
		{`{"do":"type","target":"Q","text":"` + strings.Repeat("长", 81) + `"}`, nil, `Type "` + strings.Repeat("长", 80) + `…" into Q`},
		{`{"do":"check","target":"A","checked":false}`, nil, `Uncheck A`},
		{`{"do":"type","target":"Q","text":"b","replace":"a"}`, nil, `Change "a" to "b" in Q`},
		{`{"do":"press","key":"Tab","count":4}`, nil, `Press Tab 4 times`},
		{`{"do":"drag","target":"A","x":3,"y":0}`, nil, `Drag A to the point 3, 0`},
		{`{"do":"drag","x":3,"y":4,"dy":-20}`, nil, `Drag the point 3, 4 by -20 px down`},
		{`{"do":"scroll","direction":"up"}`, nil, `Scroll up`},
		{`{"do":"upload","target":"A","files":["a","b"]}`, nil, `Upload a, b`},
		{`{"do":"dialog","accept":false}`, subject, `Dismiss the dialog`},
		{`{"do":"wait","text":"A","gone":"B"}`, nil, `Wait until "B" is gone`},
		{`{"do":"wait","seconds":0.5}`, nil, `Wait 0.5 s`},
		{`{"do":"tab","close":"t2"}`, nil, `Close tab t2`},
	} {
		if got := parse(t, c.step).Describe(c.subject); got != c.want {
			t.Errorf("%s gave %s, want %s", c.step, got, c.want)
		}
	}
}

func TestAnOutcomeIsJournalledInTheReleasedFields(t *testing.T) {
	for ending, want := range map[Ending]string{
		EndDone:             `"status":"done","text"`,
		EndFailed:           `"status":"failed","failure":"stopped","text"`,
		EndFailedAfterInput: `"status":"failed","failure":"stopped","sent":true,"text"`,
		EndPaused:           `"status":"failed","failure":"stopped","paused":true,"text"`,
		EndUnknown:          `"status":"unknown","failure":"stopped","text"`,
	} {
		outcome, view := Outcome{Ending: ending}, StepView{Paused: true, Sent: true, Failure: FailDisconnected}
		if ending != EndDone {
			outcome.Failure = FailStopped
		}
		view.Settle(outcome)
		if got, _ := json.Marshal(view); !strings.Contains(string(got), want) {
			t.Errorf("%s gave %s, want %s", ending, got, want)
		}
	}
}
