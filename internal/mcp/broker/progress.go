package broker

import (
	"encoding/json"
	"fmt"
	"strconv"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// progressBacklog is how many reports wait for a slow caller. Past it the oldest are dropped.
const progressBacklog = 256

// Progress is a server's report on a call. Total is zero if it is not known.
type Progress struct {
	Done    float64 `json:"progress"`
	Total   float64 `json:"total,omitempty"`
	Message string  `json:"message,omitempty"`
}

func (p Progress) String() string {
	switch {
	case p.Message != "":
		return p.Message
	case p.Total > 0:
		return fmt.Sprintf("%g of %g", p.Done, p.Total)
	}
	return fmt.Sprintf("%g", p.Done)
}

// listeners routes progress to the calls that wait. It hears messages as the transport reads them,
// since the SDK's handler may run only after the result that followed a report has been returned.
type listeners struct {
	mu      sync.Mutex
	count   int
	byToken map[string]chan Progress
}

func (l *listeners) add() (token string, reports <-chan Progress, remove func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.count++; l.byToken == nil {
		l.byToken = map[string]chan Progress{}
	}
	token = "call-" + strconv.Itoa(l.count)
	l.byToken[token] = make(chan Progress, progressBacklog)
	return token, l.byToken[token], func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.byToken, token)
	}
}

func (l *listeners) overhear(message jsonrpc.Message) {
	var report struct {
		Progress
		Token string `json:"progressToken"`
	}
	if note, ok := message.(*jsonrpc.Request); !ok || note.Method != "notifications/progress" || json.Unmarshal(note.Params, &report) != nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	reports := l.byToken[report.Token]
	if len(reports) == progressBacklog {
		select {
		case <-reports:
		default:
		}
	}
	if reports != nil {
		reports <- report.Progress
	}
}
