package bots

import (
	"time"

	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/realm/trade/tradeapi"
)

const (
	tradePatience = 5 * time.Second
	tradeReach    = 4 // units; half of the default range
)

// proposeTrade walks up to the nearest player. With none in view it sometimes goes to meet the others.
func (f *fighter) proposeTrade() bool {
	e := f.nearest(func(e *wire.Entity) bool { return f.species(e) == "" && f.nameAt(e) != "" })
	if e == nil {
		return len(f.peers) > 0 && !f.vitals.InCombat && f.oneIn(2) && f.meet()
	}
	return !f.reach(e, tradeReach) || doThen(f, "", tradeapi.TradeRequest{Name: f.nameAt(e)}, func(tradeapi.TradeAck) bool {
		f.news.tradeEnds = f.now + tradePatience
		return false
	})
}

// meet goes to the first warp on the first server.
func (f *fighter) meet() bool {
	if len(f.lore.Servers) > 0 && f.s.World.Server != f.lore.Servers[0].Name && f.oneIn(2) {
		return f.journey("switch_server", wire.SwitchServer{Server: f.lore.Servers[0].Name})
	}
	return len(f.lore.Warps) > 0 && f.journey("warp", wire.Warp{Name: f.lore.Warps[0].Name})
}

// haggle accepts a request, offers a gift and confirms. It stands still for its partner, but not for long.
func (f *fighter) haggle() bool {
	n := &f.news
	if invited := n.tradeInvited; invited != nil {
		n.tradeInvited = nil
		if n.trade == nil {
			f.legs.path, n.tradeEnds = nil, f.now+tradePatience
			return do[tradeapi.TradeAck](f, "", tradeapi.TradeAnswer{Deal: invited.Deal, Accept: true})
		}
	}
	trade := n.trade
	if f.now >= n.tradeEnds {
		n.trade = nil
		return trade != nil && do[tradeapi.TradeAck](f, "trade_cancel", tradeapi.TradeCancel{})
	}
	f.legs.path = nil
	if trade == nil || trade.Confirmed {
		return true
	}
	if gift := f.gift(); len(trade.Mine) == 0 && len(gift) > 0 {
		do[tradeapi.TradeAck](f, "", tradeapi.TradeOffer{Value: gift})
	} else if len(trade.Theirs) > 0 || trade.PartnerConfirmed {
		do[tradeapi.TradeAck](f, "", tradeapi.TradeConfirm{Revision: trade.Revision})
	}
	return true
}
