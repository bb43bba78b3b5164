package snapshot

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tabhand/tabhand/bridge/protocol"
)

// leastRepeats is the fewest like controls in a row that are counted instead of listed.
const leastRepeats = 12

// withoutRepeats gives each node's line. Of controls that read the same and whose refs count up, such as
// the squares of a chart, the first stands for all, and the others have no line.
func withoutRepeats(nodes []protocol.Node) []string {
	lines := make([]string, len(nodes))
	for start, end := 0, 0; start < len(nodes); start = end {
		for end = start + 1; end < len(nodes) && repeats(nodes[end-1], nodes[end]); {
			end++
		}
		if end-start >= leastRepeats {
			lines[start] = fmt.Sprintf("%s and %d more like it, %s to %s", indented(nodes[start], shortText), end-start-1, nodes[start+1].Ref, nodes[end-1].Ref)
			continue
		}
		for index := start; index < end; index++ {
			lines[index] = indented(nodes[index], shortText)
		}
	}
	return lines
}

func repeats(before, node protocol.Node) bool {
	if node.Ref == "" || node.Name != before.Name || node.Depth != before.Depth || node.Landmark != nil {
		return false
	}
	number, err := strconv.Atoi(strings.TrimPrefix(before.Ref, "e"))
	return err == nil && node.Ref == "e"+strconv.Itoa(number+1) && wording(node) == wording(before)
}
