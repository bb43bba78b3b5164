package snapshot

import (
	"slices"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/text/plaintext"
)

// containers gives, for each node, the index of the nearest one around it, or -1.
func containers(nodes []protocol.Node) []int {
	around := make([]int, len(nodes))
	for index, node := range nodes {
		at := index - 1
		for at >= 0 && nodes[at].Depth >= node.Depth {
			at = around[at]
		}
		around[index] = at
	}
	return around
}

// moved finds the nodes that were dragged or sorted: those in another container, and the fewest
// others whose moving explains the new order. origins holds each node's index in before, or -1.
func moved(before, after []protocol.Node, origins []int) []int {
	wasIn, isIn := containers(before), containers(after)
	var found, stayed []int
	for index, origin := range origins {
		switch {
		case origin < 0:
		case isIn[index] >= 0 && origins[isIn[index]] >= 0 && origins[isIn[index]] != wasIn[origin]:
			found = append(found, index)
		default:
			stayed = append(stayed, index)
		}
	}
	// The longest run of rising origins is what stood still. ends[n] is the last node of the best run of n+1.
	var ends []int
	previous := map[int]int{}
	for _, index := range stayed {
		length, _ := slices.BinarySearchFunc(ends, index, func(a, b int) int { return origins[a] - origins[b] })
		if length > 0 {
			previous[index] = ends[length-1]
		}
		ends = slices.Replace(ends, length, min(length+1, len(ends)), index)
	}
	still := map[int]bool{}
	if len(ends) > 0 {
		for at, ok := ends[len(ends)-1], true; ok; at, ok = previous[at] {
			still[at] = true
		}
	}
	return append(found, slices.DeleteFunc(stayed, func(index int) bool { return still[index] })...)
}

// whereNow says where a moved node stands.
func whereNow(nodes []protocol.Node, index int) string {
	if around := containers(nodes)[index]; around >= 0 && around == index-1 {
		return "first in " + brief(nodes[around])
	} else if around >= 0 && nodes[around].Name != "" {
		return "in " + brief(nodes[around]) + " after " + brief(nodes[index-1])
	}
	if index == 0 {
		return "first"
	}
	return "after " + brief(nodes[index-1])
}

// brief names a node without its ref, of which a line has only one.
func brief(node protocol.Node) string {
	return node.Role + " " + Quote(plaintext.Shorten(node.Name, goneText))
}
