package simulation

import (
	"bytes"
	"strings"

	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/systems/inventory"
)

// The protocols of docs/guarantees.md. Each is counted at its last step: a player hears of it, or its parcel is consumed.
const (
	mapToRealm     = "P1"
	realmToMap     = "P2"
	escrow         = "P3"
	releaseToMap   = "P4"
	accountSpend   = "P5"
	handOff        = "P6"
	mapToMap       = "P7"
	accountToRealm = "P8"
	accountGrant   = "P9"
	trade          = "trade"
	transfer       = "transfer"
)

var protocolNames = []string{mapToRealm, realmToMap, escrow, releaseToMap, accountSpend, handOff, mapToMap, accountToRealm, accountGrant, trade, transfer}

func (r *run) countProtocol(p save.Parcel) {
	switch {
	case p.IsReturn() || p.Kind == tokenParcel:
	case p.Kind == "trade-answer":
		r.counts[trade]++
	case p.Kind == "store-answer" && bytes.Contains(p.Body, []byte(`"Spend":`)):
		r.counts[accountSpend]++
	case p.Kind == "store-answer":
		r.counts[accountGrant]++
	case len(p.Value) == 0:
	case strings.HasPrefix(p.Kind, "decor-"):
		r.counts[mapToMap]++
	case isCharacter(p.From) && !isCharacter(p.To):
		r.counts[escrow]++
	case isCharacter(p.To) && (p.Kind == inventory.Delivery || p.Kind == "mail-take"):
		r.counts[releaseToMap]++
	}
}
