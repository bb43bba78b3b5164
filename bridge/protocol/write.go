package protocol

// Via is how a page sends something.
type Via string

// The ways.
const (
	// ViaNavigation is a link, a form or an address that loads a document, in any frame or tab.
	ViaNavigation Via = "navigation"
	// ViaScript is fetch or XMLHttpRequest, in a document or a worker.
	ViaScript Via = "script"
	ViaBeacon Via = "beacon"
	ViaImage  Via = "image"
	ViaSocket Via = "socket"
	// ViaWorker is a message to a service worker or a shared worker, whose own requests cannot be held.
	ViaWorker Via = "worker"
)

// SocketMethod stands for the method of a WebSocket message.
const SocketMethod = "WS"

// WorkerMethod stands for that of a message to a worker, on a card and in a receipt. It is asked about as a socket's.
const WorkerMethod = "WORKER"

// MostBodyBytes is as much of a body as the Hub passes on.
const MostBodyBytes = 1048576

// Outgoing is a request or a socket message that has not left yet.
type Outgoing struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	Via    Via    `json:"via"`
	// Body is text. The Hub gives a FormData as URL-encoded fields, with a file as its name and size.
	ContentType string `json:"content_type,omitempty"`
	Body        string `json:"body,omitempty"`
	// Partial means that there is more than Body holds: it is cut, binary or a stream.
	Partial bool `json:"partial,omitempty"`
	// Overrides is the method that a header such as X-HTTP-Method-Override names.
	Overrides string `json:"overrides,omitempty"`
	// Page is the address that the tab shows.
	Page string `json:"page,omitempty"`
	// Untouched means that no step has sent input to the page since it was loaded.
	Untouched bool `json:"untouched,omitempty"`
	// Periodic means that it comes from a repeating timer that the page set before any input. Such a
	// timer may still carry what a step changed.
	Periodic bool `json:"periodic,omitempty"`
	// Habitual means that the page has sent the same before, but for long numbers, while it was untouched.
	Habitual bool `json:"habitual,omitempty"`
}

// WriteRules say how a Hub watches a task's requests.
type WriteRules struct {
	// Holds means that a write may have to wait or be refused, so it must wait where losing the debugger sends nothing.
	Holds bool `json:"holds,omitempty"`
	// Words are in lower case. A GET is a read, and is not asked about, unless one of them starts a word in
	// its path or query. A word starts after anything but a letter, and at a capital that follows a small letter.
	Words []string `json:"words,omitempty"`
}

// AskWrite asks whether something may leave. The daemon answers with a WriteVerdict of the same ID.
type AskWrite struct {
	TaskID string `json:"task_id"`
	// ID is random, so that it still names the write after a reload or a restart.
	ID      string   `json:"id"`
	Request Outgoing `json:"request"`
	// Exposed means that it is held where the browser would send it if the debugger went.
	Exposed bool `json:"exposed,omitempty"`
	// Earlier is set if it comes from a timer that was set before the latest step.
	Earlier *EarlierStep `json:"earlier,omitempty"`
}

// EarlierStep is the step whose input set a timer. It is zero if that cannot be told, as of a timer that repeats.
type EarlierStep struct {
	Order int `json:"order"`
	Index int `json:"index"`
}

// Decision is what may become of an Outgoing.
type Decision string

// The decisions.
const (
	// DecidedRead lets it leave with no receipt.
	DecidedRead Decision = "read"
	// DecidedSend lets it leave, now that it is journalled. The Hub follows it with a WriteEnd.
	DecidedSend Decision = "send"
	// DecidedHold means that the person is being asked, and that another WriteVerdict follows.
	DecidedHold   Decision = "hold"
	DecidedRefuse Decision = "refuse"
)

// WriteVerdict answers an AskWrite.
type WriteVerdict struct {
	TaskID   string   `json:"task_id"`
	ID       string   `json:"id"`
	Decision Decision `json:"decision"`
	// Reason says why it is refused, and what to do next.
	Reason string `json:"reason,omitempty"`
}

// Fate is how far a write got. The journal keeps these values.
type Fate string

// The fates.
const (
	// FateHeld waits for the person.
	FateHeld Fate = "held"
	// FateSent has left, and has no answer yet. A socket message never gets one.
	FateSent     Fate = "sent"
	FateAnswered Fate = "answered"
	// FateUnawaited has left, and its page did not stay for the answer.
	FateUnawaited Fate = "unawaited"
	// FateBroken has left, and its connection failed before an answer came.
	FateBroken Fate = "broken"
	// FateRefused never left, because it was not allowed or was dropped while held.
	FateRefused Fate = "refused"
	// FateAbandoned never left, because the page gave up on it.
	FateAbandoned Fate = "abandoned"
	// FateUnknown was held where the browser may have let it go.
	FateUnknown Fate = "unknown"
)

// WriteEnd says what became of a write that was held or allowed. The Hub keeps one that it cannot send for its next connection.
type WriteEnd struct {
	TaskID string `json:"task_id"`
	ID     string `json:"id"`
	Fate   Fate   `json:"fate"`
	Status int    `json:"status,omitempty"`
}

// Receipt is the journal's account of one write. It holds no query and no body.
type Receipt struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	// Status is the answer's, or zero.
	Status int `json:"status"`
	// Operation names a GraphQL or RPC call, or the action that a query or a form names.
	Operation string `json:"operation,omitempty"`
	Fate      Fate   `json:"fate"`
}

// WriteKind is what a lasting grant of writes covers on its site.
type WriteKind struct {
	Method string `json:"method"`
	// Path has a * for each segment that names one object.
	Path      string `json:"path"`
	Operation string `json:"operation,omitempty"`
}

// Guard has a Hub that was reloaded watch the tabs of a live task again, ahead of its next order.
type Guard struct {
	TaskID string     `json:"task_id"`
	Writes WriteRules `json:"writes"`
}

// Reloading comes before a Result, and says that a page is reloaded so that it cannot try a refused write again.
type Reloading struct {
	TaskID string `json:"task_id"`
}

func (Guard) toHub() string        { return "guard" }
func (Reloading) fromHub() string  { return "reloading" }
func (WriteVerdict) toHub() string { return "write_verdict" }
func (AskWrite) fromHub() string   { return "ask_write" }
func (WriteEnd) fromHub() string   { return "write_end" }
