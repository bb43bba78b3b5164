package guard

import (
	"slices"
	"strings"

	"github.com/tabhand/tabhand/bridge/protocol"
)

// AsksFirst reports whether a step is an unmistakable command, which is asked about before its input.
func AsksFirst(step protocol.Step, target *protocol.Subject, submits string) bool {
	if RiskOf(step, target, submits) == "" {
		return false
	}
	return target == nil || !slices.Contains([]string{"delete…", "reply", "post", "buy", "delete draft text"}, strings.ToLower(target.Name))
}
