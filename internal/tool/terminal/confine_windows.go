package terminal

import "errors"

// probeCommand is nil, since Windows offers no confinement that ordinary programs work in.
func probeCommand() []string { return nil }

func enclose(plan launch, _ bounds) (launch, error) { return plan, errors.ErrUnsupported }
