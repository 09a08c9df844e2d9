//go:build linux

// Command udpfloor does the workload's socket work over sealed UDP datagrams, and nothing else.
package main

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"

	"github.com/tickhold/tickhold/bench/peers/contract"
)

// A datagram is a header (the player, then a counter) and a payload sealed with AES-GCM.
const (
	headerSize = 8
	tagSize    = 16
)

func main() { contract.Main(serve, load) }

// keyOf stands in for a key agreed at login. It is public: this program only measures the cost.
func keyOf(player int) cipher.AEAD {
	block, _ := aes.NewCipher(binary.LittleEndian.AppendUint64(make([]byte, 8), uint64(player)))
	key, _ := cipher.NewGCM(block)
	return key
}

// sealer has the scratch space that keeps sealing from allocating.
type sealer struct{ nonce [12]byte }

func (s *sealer) seal(dst []byte, key cipher.AEAD, player int, counter uint32, payload []byte) []byte {
	binary.LittleEndian.PutUint32(s.nonce[:], uint32(player))
	binary.LittleEndian.PutUint32(s.nonce[4:], counter)
	return key.Seal(append(dst, s.nonce[:headerSize]...), s.nonce[:], payload, nil)
}

// open unseals a datagram in place.
func (s *sealer) open(key cipher.AEAD, datagram []byte) bool {
	copy(s.nonce[:headerSize], datagram)
	_, err := key.Open(datagram[headerSize:headerSize], s.nonce[:], datagram[headerSize:], nil)
	return err == nil
}
