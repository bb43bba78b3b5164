package agent

import (
	"cmp"
	"context"
	"slices"

	"github.com/tabhand/tabhand/internal/agent/model"
)

// Each compression costs the provider's prompt cache, so the defaults make them rare, and each one
// frees at least half of the budget where it can.
const (
	DefaultMaxNodes  = 64
	DefaultMaxTokens = 48_000
)

const (
	// Past maxImages in the prompt, only the latest keptImages stay.
	maxImages, keptImages = 4, 2
	// roomForLatest is what the latest step may take whatever the budget, since it is still unread.
	roomForLatest = 12_000
	// leastLearnt keeps one stray overflow from causing a compression at every later step.
	leastLearnt = 4000
)

// Budget bounds the summaries and steps in a prompt. The role, the tools, the brief, the person's words
// and the notes come on top. Zero means the default.
type Budget struct {
	MaxNodes, MaxTokens int
}

// orDefault gives room for at least a summary and a step.
func (b Budget) orDefault() Budget {
	return Budget{max(cmp.Or(b.MaxNodes, DefaultMaxNodes), 2), cmp.Or(b.MaxTokens, DefaultMaxTokens)}
}

func (b Budget) roots() int       { return min(max(b.MaxNodes*3/8, 1), 4) }
func (b Budget) latestSteps() int { return min(max(b.MaxNodes/4, 1), 4) }

// summaryTokens is the size of one summary. Together they take at most a quarter of the budget.
func (b Budget) summaryTokens() int {
	return max(min(300+20*b.MaxNodes, 1500, b.MaxTokens/4/b.roots()), 20)
}

// compress brings the memory back within its budget, if it has outgrown it.
func (a *Agent) compress(ctx context.Context) error {
	m, budget := a.memory, a.budget
	if len(m.Roots)+len(m.episodes) <= budget.MaxNodes && m.tokens() <= budget.MaxTokens && len(m.pictured()) <= maxImages {
		return nil
	}
	return a.squeeze(ctx, budget, max(budget.MaxTokens*3/4, roomForLatest))
}

// makeRoom answers a provider that found the prompt too long, and reports whether it is now shorter.
func (a *Agent) makeRoom(ctx context.Context) (bool, error) {
	m := a.memory
	before := m.tokens()
	a.budget.MaxTokens = min(a.budget.MaxTokens, max(before*3/4, leastLearnt))
	half := Budget{a.budget.MaxNodes, before / 2}
	if err := a.squeeze(ctx, half, half.MaxTokens); err != nil {
		return false, err
	}
	// What is left may be a call's own arguments or images, which cannot be shortened.
	if m.tokens() > before*7/8 && m.latest().hasReply() {
		if err := a.fold(ctx, len(m.episodes), half); err != nil {
			return false, err
		}
	}
	return m.tokens() < before, m.save()
}

// squeeze first drops what is out of date, which needs no model, and summarises only if that is not enough.
func (a *Agent) squeeze(ctx context.Context, budget Budget, latestTokens int) error {
	m := a.memory
	tooLong := m.tokens() > budget.MaxTokens
	m.dropImages()
	older := max(len(m.episodes)-budget.latestSteps(), 0)
	for older < len(m.episodes)-1 && m.tokensOf(m.episodes[older:]) > budget.MaxTokens/2 {
		older++
	}
	outdated := len(m.Outdated)
	if m.dropOutdated(older); len(m.Outdated) > outdated && a.Thinned != nil {
		a.Thinned()
	}
	tooLong = tooLong && m.tokens() > budget.MaxTokens/2
	if older > 0 && (tooLong || len(m.Roots)+len(m.episodes) > budget.MaxNodes) {
		if err := a.fold(ctx, older, budget); err != nil {
			return err
		}
	}
	m.cutLatest(latestTokens)
	return m.save()
}

// pictured gives, for each image in the prompt, the number of its entry.
func (m *memory) pictured() []int {
	var numbers []int
	for _, e := range entriesOf(m.episodes) {
		if e.number > m.Imageless {
			numbers = append(numbers, slices.Repeat([]int{e.number}, len(e.Images))...)
		}
	}
	return numbers
}

// dropImages spares those of the latest step, which the model has yet to see.
func (m *memory) dropImages() {
	if numbers := m.pictured(); len(numbers) > keptImages {
		m.Imageless = max(m.Imageless, min(numbers[len(numbers)-keptImages-1], m.latest().entries[0].number-1))
	}
}

// dropOutdated thins the first episodes, leaving the last sight of each subject.
func (m *memory) dropOutdated(episodes int) {
	last := lastSights(m.episodes)
	for _, e := range entriesOf(m.episodes[:episodes]) {
		if e.Sight != nil && last[e.Sight.Subject] != e.number && !slices.Contains(m.Outdated, e.number) {
			m.Outdated = append(m.Outdated, e.number)
		}
	}
}

func lastSights(episodes []episode) map[string]int {
	last := map[string]int{}
	for _, e := range entriesOf(episodes) {
		if e.Sight != nil {
			last[e.Sight.Subject] = e.number
		}
	}
	return last
}

// cutLatest shortens the results of a step that is too long even alone.
func (m *memory) cutLatest(tokens int) {
	const leastWorthCutting = 100
	results := slices.DeleteFunc(slices.Clone(m.latest().entries), func(e entry) bool {
		return e.Role == model.Assistant || e.personsWords() != ""
	})
	texts := make([]string, len(results))
	for i, e := range results {
		texts[i] = e.Text
	}
	share := max(fairShare(texts, tokens), leastWorthCutting)
	for _, e := range results {
		if earlier, cut := m.Cut[e.number]; Tokens(e.Text) > share && (!cut || share < earlier) {
			if m.Cut == nil {
				m.Cut = map[int]int{}
			}
			m.Cut[e.number] = share
		}
	}
}

// fold puts one summary in place of the first episodes, and of the roots that must make way for it.
func (a *Agent) fold(ctx context.Context, episodes int, budget Budget) error {
	m := a.memory
	folded, rest := m.episodes[:episodes], m.episodes[episodes:]
	kept := rootsToKeep(m.Roots, budget)
	node := summary{First: folded[0].step, Last: folded[episodes-1].step, Level: 1}
	for _, root := range m.Roots[kept:] {
		node.First, node.Level = min(node.First, root.First), max(node.Level, root.Level+1)
	}
	var err error
	if node.Text, err = a.summarise(ctx, m.Roots[kept:], folded, budget); err != nil {
		return err
	}
	if err := m.add(entry{Summary: &node}); err != nil {
		return err
	}
	for _, e := range entriesOf(folded) {
		if words := e.personsWords(); words != "" {
			m.Said = append(m.Said, words)
		}
		m.Notes, m.Folded = m.Notes.with(e.Note), e.number
		delete(m.Cut, e.number)
	}
	m.Outdated = slices.DeleteFunc(m.Outdated, func(number int) bool { return number <= m.Folded })
	m.Roots, m.episodes = append(m.Roots[:kept], node), slices.Clone(rest)
	if a.Thinned != nil {
		a.Thinned()
	}
	inView := lastSights(rest)
	for subject := range lastSights(folded) {
		if inView[subject] == 0 && a.Forgot != nil {
			a.Forgot(subject)
		}
	}
	return nil
}

// rootsToKeep says how many roots stay beside a new one. When there is no room, the new one takes in
// the last roots of equal level, as a counter carries. The tree stays shallow, so an old fact is
// rewritten a few times, not at every compression.
func rootsToKeep(roots []summary, budget Budget) int {
	kept := len(roots)
	if kept >= budget.roots() {
		kept = budget.roots() - 1
		for kept > 0 && roots[kept-1].Level <= roots[kept].Level {
			kept--
		}
	}
	for kept > 0 && summaryTokens(roots[:kept]) > kept*budget.summaryTokens() { // The budget has shrunk.
		kept--
	}
	return kept
}
