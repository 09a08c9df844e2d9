package groups_test

import (
	"testing"
	"time"

	. "github.com/tickhold/tickhold/realm/groups/groupsapi"
	"github.com/tickhold/tickhold/realm/social/socialapi"
	"github.com/tickhold/tickhold/testkit"
)

func TestAnIgnoredPlayersInvitationLooksUnansweredAndTakesNoRoom(t *testing.T) {
	r, players := start(t, "", "Ada", "Bob", "Cyd", "Dan", "Eve", "Fay")
	ada, ignored, fay := players[0], players[1:5], players[5]
	for i, name := range []string{"Bob", "Cyd", "Dan", "Eve"} {
		testkit.Must[socialapi.ContactSaved](ada, socialapi.IgnorePlayer{Name: name})
		testkit.Must[GroupDone](ignored[i], GroupInvite{Name: "Ada"})
	}
	wantRefusal(t, ignored[0], GroupInvite{Name: "Ada"}, "already_invited")
	testkit.Must[GroupDone](fay, GroupInvite{Name: "Ada"})
	r.Advance(time.Second)
	if seen := testkit.Take[GroupInvited](ada); len(seen) != 1 || seen[0].Name != "Fay" {
		t.Fatalf("Ada saw %+v", seen)
	}
	if got, want := testkit.Await[GroupNotice](ignored[0]), testkit.Await[GroupNotice](fay); got != want {
		t.Fatalf("Bob was told %q, and Fay %q", got.Text, want.Text)
	}
}
