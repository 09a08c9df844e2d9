package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/realm/chat"
	"github.com/tickhold/tickhold/realm/chat/chatapi"
	"github.com/tickhold/tickhold/realm/guilds"
	"github.com/tickhold/tickhold/realm/guilds/guildsapi"
	"github.com/tickhold/tickhold/realm/social"
	"github.com/tickhold/tickhold/testkit"
)

// BenchmarkGuildMessage times a line to the largest guild, all connected, among 50,000 characters.
// It runs from the request's bytes to every member's, so the realm owner's share is less.
func BenchmarkGuildMessage(b *testing.B) {
	const size = 500
	r := testkit.New(b, testkit.Options{
		Config: fmt.Sprint("[gateway]\nlogins_per_minute = 10000\n[guilds]\nmax_members = ", size), Edit: testkit.Flat(20),
		Features: testkit.Spine().With(
			tickhold.Feature{Name: "social", Realm: social.Install},
			tickhold.Feature{Name: "chat", Realm: chat.Install},
			tickhold.Feature{Name: "guilds", Realm: guilds.Install},
		),
	})
	leader := r.Join("Leader")
	testkit.Must[guildsapi.GuildDone](leader, guildsapi.GuildFound{Name: "Legion"})
	var last *testkit.Player
	for i := 1; i < size; i++ {
		name := fmt.Sprint("Member", i)
		last = r.Join(name)
		r.Advance(time.Second)
		testkit.Must[guildsapi.GuildDone](leader, guildsapi.GuildInvite{Name: name})
		testkit.Must[guildsapi.GuildDone](last, guildsapi.GuildAnswer{Guild: testkit.Await[guildsapi.GuildInvited](last).Guild, Accept: true})
		last.Deaf = i < size-1
	}
	rosterOf50000(r)

	say := chatapi.Speak{Channel: chatapi.Guild, Text: "Meet at the old mill at dusk"}
	timeSettling(b, r, func() { leader.Send(say) }, func() {
		if len(testkit.Take[chatapi.ChatLine](last)) != 1 {
			b.Fatal("the line did not arrive in the time that was measured")
		}
		leader.Forget()
		r.Advance(2 * time.Second)
	})
}
