package chat

import (
	"slices"

	"github.com/tickhold/tickhold/realm"
	"github.com/tickhold/tickhold/realm/chat/chatapi"
	"github.com/tickhold/tickhold/realm/internal/carried"
)

// The channels whose members another module knows.
const (
	Group = chatapi.Group
	Guild = chatapi.Guild
)

// Spoken is a line that has passed every check. The module that knows the
// channel's members calls [Spoken.Tell], or refuses Request; see [Carry].
type Spoken struct {
	Channel string
	From    realm.Client
	Request chatapi.Speak
	Line    chatapi.ChatLine
	// Ignorers are the accounts that must not get the line, sorted.
	Ignorers []string
}

// Carry has a module deliver the lines of [Group] or [Guild]. A line for a channel that no module carries is refused.
func Carry(mod *realm.Module, channel string, deliver func(Spoken)) {
	carried.Channels(mod.Rules)[channel] = true
	realm.Receive(mod, func(s Spoken) {
		if s.Channel == channel {
			deliver(s)
		}
	})
}

// Tell sends the line, encoded once, to the members who do not ignore the speaker,
// and answers the request. Count the speaker among the members.
func (s Spoken) Tell(mod *realm.Module, members []realm.Client) {
	if len(s.Ignorers) > 0 {
		members = slices.DeleteFunc(slices.Clone(members), func(member realm.Client) bool { return among(s.Ignorers, member.Account) })
	}
	mod.TellAll(members, s.Line)
	mod.Tell(s.From, chatapi.ChatSent{})
}

func among(sorted []string, account string) bool {
	_, found := slices.BinarySearch(sorted, account)
	return found
}
