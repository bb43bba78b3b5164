package client

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/tabhand/tabhand/internal/config/version"
	"github.com/tabhand/tabhand/internal/daemon/api"
)

// retireOlder asks a daemon of an older build to make way, and reports whether it may have. One that
// declines, or does not know the question, goes on serving this client.
func (c *Client) retireOlder(ctx context.Context) bool {
	// A file that has been swapped or removed could start an older daemon again, or none.
	if !c.outdated.Load() || !version.OnDisk() {
		return false
	}
	body, _ := json.Marshal(version.Running()) // A string and a number.
	response, err := c.send(ctx, http.MethodPost, api.RetireRoute, body)
	if err != nil {
		return isAbsent(err) || errors.Is(err, errCutOff)
	}
	defer c.http.CloseIdleConnections()
	defer response.Body.Close()
	var answer api.Retirement
	return json.NewDecoder(response.Body).Decode(&answer) != nil || answer.Stopping
}
