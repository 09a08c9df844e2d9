package goclient

import (
	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/realm/mail/mailapi"
	"github.com/tickhold/tickhold/realm/market/marketapi"
	"github.com/tickhold/tickhold/realm/storefront/storefrontapi"
	"github.com/tickhold/tickhold/realm/trade/tradeapi"
	"github.com/tickhold/tickhold/systems/combat/combatapi"
)

func playMail(s *scene) {
	ada, bob := s.join("MailAda"), s.join("MailBob")
	adas, bobs := client.Subscribe[mailapi.MailStatus](ada), client.Subscribe[mailapi.MailStatus](bob)
	arrived := func(c *client.Client, statuses *client.Subscription[mailapi.MailStatus]) mailapi.MailLetter {
		until(s, statuses, func(status mailapi.MailStatus) bool { return status.Unread == 1 })
		return must(mailapi.List(s.ctx, c, 0))(s).Letters[0]
	}
	s.equal(must(mailapi.Check(s.ctx, bob))(s), mailapi.MailStatus{Limit: 50})
	s.ok(mailapi.Send(s.ctx, ada, mailapi.MailSend{To: "MailBob", Subject: "Pelts", Body: "For you", Value: amount("hare_pelt", 3)}))
	letter := arrived(bob, bobs)
	s.equal([]any{letter.From, letter.Subject, letter.Body, letter.Value}, []any{"MailAda", "Pelts", "For you", amount("hare_pelt", 3)})
	s.ok(mailapi.Read(s.ctx, bob, letter.ID))
	s.equal(must(mailapi.Check(s.ctx, bob))(s), mailapi.MailStatus{Letters: 1, Limit: 50})
	s.ok(mailapi.Return(s.ctx, bob, letter.ID))

	letter = arrived(ada, adas)
	s.equal(letter.Returned, "declined")
	s.holds(ada, 200, "hare_pelt", 1)
	s.equal(must(mailapi.Take(s.ctx, ada, letter.ID))(s), false)
	s.holds(ada, 200, "hare_pelt", 4)
	s.ok(mailapi.Delete(s.ctx, ada, letter.ID))
	s.equal(must(mailapi.Check(s.ctx, ada))(s).Letters, 0)
}

func playMarket(s *scene) {
	ada, bob := s.join("SellAda"), s.join("BuyBob")
	terms := marketapi.MarketPlace{Item: "hare_pelt", Count: 3, Price: 20}
	id := must(marketapi.Place(s.ctx, ada, terms))(s)
	asked := marketapi.MarketLevel{Price: 20, Count: 3}
	s.equal(must(marketapi.Search(s.ctx, bob, "PELT", 0))(s).Items, []marketapi.MarketQuote{{Item: "hare_pelt", Ask: asked}})
	s.equal(must(marketapi.Browse(s.ctx, bob, "hare_pelt", 0))(s).Asks, []marketapi.MarketLevel{asked})
	must(marketapi.Place(s.ctx, bob, marketapi.MarketPlace{Item: "hare_pelt", Buy: true, Count: 1, Price: 25}))(s)
	s.holds(bob, 180, "hare_pelt", 5)
	s.holds(ada, 219, "hare_pelt", 1)
	order := must(marketapi.Mine(s.ctx, ada, 0))(s).Orders[0]
	s.equal(order, marketapi.MarketOrder{ID: id, Terms: terms, Left: 2, Expires: order.Expires})
	s.ok(marketapi.Cancel(s.ctx, ada, id))
	s.holds(ada, 219, "hare_pelt", 3)
}

func playTrade(s *scene) {
	ada, bob := s.join("DealAda"), s.join("DealBob")
	invitations, endings := client.Subscribe[tradeapi.TradeInvited](bob), client.Subscribe[tradeapi.TradeClosed](bob)
	states := client.Subscribe[tradeapi.TradeState](bob)
	open := func() {
		s.ok(tradeapi.Request(s.ctx, ada, "DealBob"))
		s.ok(tradeapi.Answer(s.ctx, bob, must(invitations.Next(s.ctx))(s), true))
	}
	open()
	s.ok(tradeapi.Cancel(s.ctx, ada))
	s.equal(must(endings.Next(s.ctx))(s).Done, false)
	open()
	s.ok(tradeapi.Offer(s.ctx, ada, amount("hare_pelt", 2)...))
	s.ok(tradeapi.Offer(s.ctx, bob, amount("gold", 30)...))
	state := until(s, states, func(state tradeapi.TradeState) bool { return len(state.Mine) > 0 })
	s.equal(state.Theirs, amount("hare_pelt", 2))
	s.ok(tradeapi.Confirm(s.ctx, ada, state.Revision))
	s.ok(tradeapi.Confirm(s.ctx, bob, state.Revision))
	s.equal(must(endings.Next(s.ctx))(s).Done, true)
	s.holds(ada, 230, "hare_pelt", 2)
	s.holds(bob, 170, "hare_pelt", 6)
}

func playStorefront(s *scene) {
	ada := s.join("ShopAda")
	purse := must(storefrontapi.Browse(s.ctx, ada))(s).Products[1]
	s.equal([]any{purse.Name, purse.Price, purse.Value}, []any{"purse", int64(50), amount("gold", 250)})
	s.equal(must(storefrontapi.Buy(s.ctx, ada, "first", "purse"))(s), storefrontapi.StoreDone{ID: "first"})
	s.equal(must(storefrontapi.Buy(s.ctx, ada, "first", "purse"))(s).Repeat, true)
	must(storefrontapi.Buy(s.ctx, ada, "second", "housewarming"))(s)
	must(storefrontapi.Take(s.ctx, ada, "third", must(storefrontapi.Look(s.ctx, ada))(s).Claims[0].ID))(s)
	s.holds(ada, 450, "rug", 1)

	s.stage(ada, Stage{Weaken: true})
	must(storefrontapi.Spend(s.ctx, ada, "fourth", "heal"))(s)
	own(s, ada, func(health combatapi.Health) bool { return health.Points == health.Max })
	s.equal(must(storefrontapi.Look(s.ctx, ada))(s).Balance, int64(500-50-80-5))
}
