// Package datagramapi has the two messages that give a connection its datagrams. Clients send and take them by themselves.
package datagramapi

import "github.com/tickhold/tickhold/gateway/wire"

// UseDatagrams asks for a [DatagramOffer], if [wire.Welcome] has `datagrams`. It is the client's last plain frame:
// from then on its connection carries pieces.
type UseDatagrams struct{}

// DatagramOffer is the server's last plain frame. An empty Host means the address that the connection goes to.
// ClientKeys seal what the client sends, and ServerKeys what the server sends.
type DatagramOffer struct {
	Host       string `json:"host"`
	Port       uint16 `json:"port"`
	Link       uint32 `json:"link"`
	ClientKeys []byte `json:"client_keys" wire:"notnull"`
	ServerKeys []byte `json:"server_keys" wire:"notnull"`
}

func (UseDatagrams) Spec() wire.Spec {
	return wire.Spec{Op: 0x001A, Tag: wire.Gateway, States: wire.Greeted | wire.AnyLoggedIn}
}

func (DatagramOffer) Spec() wire.Spec { return wire.Spec{Op: 0x001B} }
