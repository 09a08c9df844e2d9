package datagram

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
	"hash"
	"math/bits"
	"slices"
)

// A datagram is sealed as in SRTP, with AES in counter mode and then an HMAC, because Unity's runtime has no AES-GCM.
const (
	cipherKeySize = 16
	keysSize      = cipherKeySize + sha256.Size
	headerSize    = 8 // the link's id and the datagram's number, in the clear
	tagSize       = 12
)

// LinkOf returns the id of the link that a datagram claims to be for.
func LinkOf(datagram []byte) (id uint32, ok bool) {
	if len(datagram) <= headerSize+tagSize || len(datagram) > MaxSize {
		return 0, false
	}
	return binary.LittleEndian.Uint32(datagram), true
}

// seal protects the datagrams of one direction.
type seal struct {
	block   cipher.Block
	mac     hash.Hash
	scratch [sha256.Size]byte // on the stack it would escape through the interfaces
}

// newSeal takes keysSize bytes.
func newSeal(keys []byte) seal {
	block, _ := aes.NewCipher(keys[:cipherKeySize]) // it fails only for another size
	return seal{block: block, mac: hmac.New(sha256.New, keys[cipherKeySize:])}
}

// close encrypts what follows a datagram's header, in place, and appends the tag.
func (s *seal) close(datagram []byte) []byte {
	s.crypt(datagram)
	return append(datagram, s.tag(datagram)...)
}

// open checks the tag, and then decrypts in place.
func (s *seal) open(datagram []byte) (body []byte, ok bool) {
	sealed, tag := datagram[:len(datagram)-tagSize], datagram[len(datagram)-tagSize:]
	if !hmac.Equal(s.tag(sealed), tag) {
		return nil, false
	}
	s.crypt(sealed)
	return sealed[headerSize:], true
}

func (s *seal) tag(sealed []byte) []byte {
	s.mac.Reset()
	s.mac.Write(sealed)
	return s.mac.Sum(s.scratch[:0])[:tagSize]
}

// crypt is counter mode from the header and eight zero bytes. [cipher.NewCTR] would allocate for each datagram.
func (s *seal) crypt(datagram []byte) {
	counter, pad := s.scratch[:aes.BlockSize], s.scratch[aes.BlockSize:]
	copy(counter, datagram[:headerSize])
	index := uint64(0)
	for block := range slices.Chunk(datagram[headerSize:], aes.BlockSize) {
		binary.BigEndian.PutUint64(counter[headerSize:], index)
		s.block.Encrypt(pad, counter)
		subtle.XORBytes(block, block, pad)
		index++
	}
}

// replayWindow remembers which of the latest 64 numbers have come.
type replayWindow struct {
	highest uint32
	seen    uint64 // the lowest bit is for highest
}

func (w *replayWindow) isNew(number uint32) bool {
	age := w.highest - number
	return number > w.highest || age < 64 && w.seen&(1<<age) == 0
}

// hasGap says whether one of the latest datagrams is missing. A line that loses some one way is taken to lose some the other.
func (w *replayWindow) hasGap() bool { return uint32(bits.OnesCount64(w.seen)) < min(w.highest, 64) }

func (w *replayWindow) add(number uint32) {
	if number > w.highest {
		w.seen <<= number - w.highest
		w.highest = number
	}
	w.seen |= 1 << (w.highest - number)
}
