package client

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/tabhand/tabhand/bridge"
	"github.com/tabhand/tabhand/internal/daemon/api"
)

// Link has the running daemon reach a Hub in this client's browser. While the person has to act, it
// tells keepWaiting of each new problem, and returns the problem once that says no.
func (c *Client) Link(ctx context.Context, keepWaiting func(bridge.Link) bool) (bridge.Link, error) {
	body, _ := json.Marshal(c.config.Settings.Browser) // Strings always encode.
	response, err := c.send(ctx, http.MethodPost, api.LinkRoute, body)
	if err != nil {
		return bridge.Link{}, err
	}
	defer response.Body.Close()
	for links := json.NewDecoder(response.Body); ; {
		var link bridge.Link
		if err := links.Decode(&link); err != nil {
			return link, fmt.Errorf("%w: %w", errCutOff, err)
		}
		if link.State == bridge.LinkConnected || link.State == bridge.LinkNoBrowser || !keepWaiting(link) {
			return link, nil
		}
	}
}
