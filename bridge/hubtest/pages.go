package hubtest

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/tabhand/tabhand/bridge/protocol"
)

// ShowPages serves the next task to its end. Every step succeeds, and every order leads to a new document.
func (h *Hub) ShowPages(ctx context.Context, page func(visit int) []protocol.Node) error {
	const url = "http://127.0.0.1:1/"
	execute, err := Expect[protocol.Execute](ctx, h)
	next := protocol.Next{TaskID: execute.TaskID}
	for visit := 1; err == nil; visit++ {
		var order *protocol.Order
		if order, err = h.nextOrder(ctx, next); err != nil {
			break
		}
		if order == nil {
			return h.Send(ctx, protocol.Result{TaskID: next.TaskID})
		}
		for index := 0; index < len(order.Actions) && err == nil; index++ {
			err = exchange[protocol.Verdict](ctx, h, protocol.Intent{TaskID: order.TaskID, Order: order.ID, Index: index, URL: url})
			if err == nil {
				err = exchange[protocol.Ack](ctx, h, protocol.Outcome{TaskID: order.TaskID, Order: order.ID, Index: index, Ending: protocol.EndDone, Note: "done"})
			}
		}
		next.Report = &protocol.Report{Order: order.ID, URL: url, Page: &protocol.Page{Document: fmt.Sprint(visit), Nodes: page(visit)}}
	}
	return err
}

// nextOrder returns nil when the daemon stops the task.
func (h *Hub) nextOrder(ctx context.Context, next protocol.Next) (*protocol.Order, error) {
	if err := h.Send(ctx, next); err != nil {
		return nil, err
	}
	for {
		kind, frame, err := h.Receive(ctx)
		if err != nil || kind == "stop" {
			return nil, err
		}
		if kind == "order" {
			order := &protocol.Order{}
			return order, json.Unmarshal(frame, order)
		}
	}
}

func exchange[M protocol.ToHub](ctx context.Context, h *Hub, message protocol.FromHub) error {
	if err := h.Send(ctx, message); err != nil {
		return err
	}
	_, err := Expect[M](ctx, h)
	return err
}
