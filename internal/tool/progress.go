package tool

import (
	"fmt"
	"strconv"
	"strings"
)

// Measure is a server's report of progress. It travels as a line, as tabhand's own progress does.
type Measure struct {
	Done, Total float64
	Message     string
}

// Line is the report as people read it, and as ParseMeasure does. A total of 0 is unknown.
func (m Measure) Line() string { return fmt.Sprintf("[%v/%v] %s", m.Done, m.Total, m.Message) }

// ParseMeasure undoes Line.
func ParseMeasure(line string) (m Measure, ok bool) {
	rest, opened := strings.CutPrefix(line, "[")
	figures, message, closed := strings.Cut(rest, "] ")
	done, total, _ := strings.Cut(figures, "/")
	var doneErr, totalErr error
	m.Done, doneErr = strconv.ParseFloat(done, 64)
	m.Total, totalErr = strconv.ParseFloat(total, 64)
	m.Message = message
	return m, opened && closed && doneErr == nil && totalErr == nil
}
