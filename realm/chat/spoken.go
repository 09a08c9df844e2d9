package chat

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/realm"
	"github.com/tickhold/tickhold/realm/chat/chatapi"
	"github.com/tickhold/tickhold/save"
)

// The channels whose members another module knows.
const (
	Group = chatapi.Group
	Guild = chatapi.Guild
)

// Spoken is a line that has passed every check. The module that knows the channel's
// members calls [Spoken.Tell], or refuses Request with [realm.Realm.ReplyError]; see [Carry].
type Spoken struct {
	Channel string
	From    realm.Client
	Request realm.Request
	Line    chatapi.ChatLine
}

// carriedChannels is an alias: a type of this package in the rules would make each carrier need the chat feature.
type carriedChannels = map[string]carried

type carried bool

func channelsCarried(r *ecs.Rules) carriedChannels {
	return *ecs.Once(r, func() *carriedChannels { return &carriedChannels{} })
}

// Carry has a module deliver the lines of [Group] or [Guild]. A line for a channel that no module carries is refused.
func Carry(mod *realm.Module, channel string, deliver func(Spoken)) {
	channelsCarried(mod.Rules)[channel] = true
	realm.Receive(mod, func(s Spoken) {
		if s.Channel == channel {
			deliver(s)
		}
	})
}

// Tell sends the line to the members who neither ignore the speaker nor are behind,
// and answers the request. Count the speaker among the members.
func (s Spoken) Tell(mod *realm.Module, members []realm.Client) {
	byNode := map[save.BootID][]realm.Client{}
	for i, member := range members {
		if member == s.From {
			mod.Tell(member, s.Line)
		} else if member.Node != "" {
			if byNode[member.Node] == nil {
				byNode[member.Node] = make([]realm.Client, 0, len(members)-i)
			}
			byNode[member.Node] = append(byNode[member.Node], member)
		}
	}
	for _, node := range slices.Sorted(maps.Keys(byNode)) {
		mod.SendTo(node, delivery{s.From.Account, s.Line, byNode[node]})
	}
	mod.Reply(s.Request, chatapi.ChatSent{})
}
