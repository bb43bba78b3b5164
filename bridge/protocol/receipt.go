package protocol

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
)

const firstErrorStatus = 400

// Left reports whether the write has left the browser, or may have.
func (r Receipt) Left() bool {
	return r.Fate != FateHeld && r.Fate != FateRefused && r.Fate != FateAbandoned
}

// Failed reports whether the write left and came to grief.
func (r Receipt) Failed() bool { return r.Fate == FateBroken || r.Status >= firstErrorStatus }

// Unanswered reports whether the write may have left, and what became of it is not known.
func (r Receipt) Unanswered() bool {
	return r.Fate == FateUnknown || r.Fate == FateUnawaited || r.Fate == FateSent && r.Method != SocketMethod && r.Method != WorkerMethod
}

// Request names the write by its method and path.
func (r Receipt) Request() string {
	path := r.URL
	if address, err := url.Parse(r.URL); err == nil {
		path = cmp.Or(address.EscapedPath(), "/")
	}
	return r.Method + " " + path
}

// Line is the receipt as results, timelines and exports give it.
func (r Receipt) Line() string {
	lead, answer := "sent", ""
	switch r.Fate {
	case FateHeld:
		lead = "held"
	case FateRefused, FateAbandoned:
		lead = "not sent"
	case FateUnknown:
		lead = "may have been sent"
	case FateAnswered:
		answer = " " + strconv.Itoa(r.Status)
	case FateBroken:
		answer = " no answer: the connection failed"
	case FateSent, FateUnawaited:
		if r.Unanswered() {
			answer = " no answer yet"
		}
	}
	if r.Operation != "" {
		answer += " (" + r.Operation + ")"
	}
	return lead + ": " + r.Request() + answer
}

// ReceiptLines gives a line for each receipt, and one for each run of equal ones.
func ReceiptLines(receipts []Receipt) (lines []string) {
	for at := 0; at < len(receipts); {
		line, count := receipts[at].Line(), 1
		for at+count < len(receipts) && receipts[at+count].Line() == line {
			count++
		}
		if at += count; count > 1 {
			line += fmt.Sprintf(", %d times", count)
		}
		lines = append(lines, line)
	}
	return lines
}

// WhatHappened says what is known of a step whose outcome never came, by the receipts of its writes.
func WhatHappened(writes []Receipt) string {
	left := slices.DeleteFunc(slices.Clone(writes), func(write Receipt) bool { return !write.Left() })
	switch {
	case len(writes) > 0 && len(left) == 0:
		return fmt.Sprintf("was cut off, and its write %s never left", writes[0].Request())
	case len(left) > 0 && !slices.ContainsFunc(left, func(write Receipt) bool { return write.Fate != FateAnswered }):
		last := left[len(left)-1]
		return fmt.Sprintf("was cut off after its write %s was answered %d", last.Request(), last.Status)
	}
	return "may have happened"
}
