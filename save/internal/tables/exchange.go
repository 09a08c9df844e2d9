package tables

import (
	"context"
	"sync"

	"github.com/tickhold/tickhold/save"
)

// Exchange passes signals between the nodes of one process.
type Exchange struct{ listeners sync.Map }

// Signal implements [save.Store]. It delivers before it returns.
func (e *Exchange) Signal(_ context.Context, signals []save.Signal) error {
	for _, signal := range signals {
		if receive, found := e.listeners.Load(signal.To); found {
			receive.(func(save.Signal))(signal)
		}
	}
	return nil
}

// Listen implements [save.Store].
func (e *Exchange) Listen(node save.BootID, receive func(save.Signal)) (stop func()) {
	e.listeners.Store(node, receive)
	return func() { e.listeners.Delete(node) }
}
