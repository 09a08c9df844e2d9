package bots

import (
	"slices"

	"github.com/tickhold/tickhold/realm/chat/chatapi"
	"github.com/tickhold/tickhold/realm/groups/groupsapi"
	"github.com/tickhold/tickhold/realm/matching/matchingapi"
	"github.com/tickhold/tickhold/realm/social/socialapi"
)

const namedChannel = "bots"

var (
	remarks  = []string{"Good hunting.", "Anyone for the barrow?", "Mind the wolves.", "Back in a moment."}
	channels = []string{chatapi.Say, chatapi.Yell, chatapi.Zone, chatapi.Group, chatapi.Guild}
	roles    = []string{matchingapi.Tank, matchingapi.Healer, matchingapi.Damage}
)

func (f *fighter) remark() string { return remarks[f.rng.IntN(len(remarks))] }

func (f *fighter) chat() bool {
	line := chatapi.Speak{Channel: channels[f.rng.IntN(len(channels))], Text: f.remark()}
	if item, ok := f.spare(anyItem); ok && f.oneIn(3) {
		line.Text, line.Items = "Who wants a ["+item.Label+"]?", []string{item.Name}
	}
	return do[chatapi.ChatSent](f, "chat", line)
}

func (f *fighter) whisper() bool {
	return f.withPeer(func(name string) bool {
		return do[chatapi.ChatSent](f, "whisper", chatapi.Speak{Channel: chatapi.Whisper, To: name, Text: f.remark()})
	})
}

// tuneIn joins a named channel and speaks there, or leaves it.
func (f *fighter) tuneIn() bool {
	return doThen(f, "", chatapi.GetChatState{}, func(state chatapi.ChatState) bool {
		if slices.Contains(state.Channels, namedChannel) {
			return do[chatapi.ChannelsSaved](f, "channel_leave", chatapi.LeaveChannel{Name: namedChannel})
		}
		return doThen(f, "channel_join", chatapi.JoinChannel{Name: namedChannel}, func(chatapi.ChannelsSaved) bool {
			return do[chatapi.ChatSent](f, "chat", chatapi.Speak{Channel: chatapi.Named, To: namedChannel, Text: f.remark()})
		})
	})
}

// befriend accepts, asks, ends a friendship or, until its next look at the list, ignores someone.
func (f *fighter) befriend() bool {
	return doThen(f, "", socialapi.ListContacts{}, func(list socialapi.ContactList) bool {
		for _, contact := range list.Contacts {
			if contact.Kind == socialapi.Asking {
				return do[socialapi.ContactSaved](f, "friend_accept", socialapi.AcceptFriend{ID: contact.ID})
			}
			if contact.Kind == socialapi.Ignored || f.oneIn(8) {
				return do[socialapi.ContactSaved](f, "contact_remove", socialapi.RemoveContact{ID: contact.ID})
			}
		}
		return f.withPeer(func(name string) bool {
			if f.oneIn(8) {
				return do[socialapi.ContactSaved](f, "ignore", socialapi.IgnorePlayer{Name: name})
			}
			return do[socialapi.ContactSaved](f, "friend_ask", socialapi.AskFriend{Name: name})
		})
	})
}

func (f *fighter) answerGroup() bool {
	invited := f.news.groupInvited
	f.news.groupInvited = nil
	return invited != nil && do[groupsapi.GroupDone](f, "group_join", groupsapi.GroupAnswer{From: invited.From, Accept: true})
}

// mindGroup invites someone. In a group it leaves, or as the leader passes the lead or kicks.
func (f *fighter) mindGroup() bool {
	return f.queueIdle() && doThen(f, "", groupsapi.GroupLook{}, func(group groupsapi.GroupState) bool {
		other, grouped := pick(f.rng, f.others(group))
		switch roll := f.rng.IntN(3); {
		case !grouped:
			return f.withPeer(func(name string) bool {
				return do[groupsapi.GroupDone](f, "group_invite", groupsapi.GroupInvite{Name: name})
			})
		case group.Leader != f.s.World.Character || roll == 0:
			return do[groupsapi.GroupDone](f, "group_leave", groupsapi.GroupLeave{})
		case other.Online && roll == 1:
			return do[groupsapi.GroupDone](f, "group_pass_lead", groupsapi.GroupPromote{Name: other.Name})
		}
		return do[groupsapi.GroupDone](f, "group_kick", groupsapi.GroupKick{Name: other.Name})
	})
}

func (f *fighter) others(group groupsapi.GroupState) []groupsapi.GroupMember {
	return filter(group.Members, func(m groupsapi.GroupMember) bool { return m.Character != f.s.World.Character })
}

func (f *fighter) queueIdle() bool {
	return f.news.queue.Stage != matchingapi.Waiting && f.news.queue.Stage != matchingapi.Checking
}

// mindQueue queues, alone or with the group that it leads. One that still waits the next time may give up.
func (f *fighter) mindQueue() bool {
	place, ok := pick(f.rng, f.lore.Matching)
	if !ok || place.World == f.s.World.World {
		return false
	}
	if !f.queueIdle() {
		return f.oneIn(2) && do[matchingapi.QueueDone](f, "queue_leave", matchingapi.QueueLeave{})
	}
	return doThen(f, "", groupsapi.GroupLook{}, func(group groupsapi.GroupState) bool {
		role := f.rng.IntN(len(roles))
		join := matchingapi.QueueJoin{World: place.World, Role: roles[role], Others: map[string]string{}}
		for i, other := range f.others(group) {
			join.Others[other.Character] = roles[(role+1+i)%len(roles)]
		}
		return (len(join.Others) == 0 || group.Leader == f.s.World.Character) && do[matchingapi.QueueDone](f, "queue_join", join)
	})
}

func (f *fighter) sayReady() bool {
	queue := &f.news.queue
	if queue.Stage != matchingapi.Checking || queue.Ready {
		return false
	}
	if f.calmingDown() {
		return true
	}
	queue.Ready = true
	return do[matchingapi.QueueDone](f, "queue_ready", matchingapi.QueueReady{})
}
