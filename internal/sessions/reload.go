package sessions

import (
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/settings"
)

// current is what a reload can change. It is replaced whole.
type current struct {
	limits  settings.Gateway
	welcome wire.Welcome
	shelf
}

// Limits returns the latest settings, which must not be changed.
func (g *Gateway) Limits() *settings.Gateway { return &g.current.Load().limits }

// Reload applies new limits to every connection, and gives later clients a new welcome and new assets.
// Calls must not overlap. After an error nothing has changed.
func (g *Gateway) Reload(settings settings.Gateway, welcome wire.Welcome, assets *Assets) error {
	sessions, err := newAddressLimits(settings)
	if err != nil {
		return err
	}
	visits, err := newAddressLimits(visitLimits(settings))
	if err != nil {
		return err
	}
	g.addresses.setLimits(sessions)
	g.visits.setLimits(visits)
	welcome.Protocol, welcome.Datagrams = wire.Protocol, g.Settings.UDPListen != ""
	g.current.Store(&current{settings, welcome, g.current.Load().with(assets)})
	return nil
}
