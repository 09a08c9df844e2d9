package datagram

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestASealIsStandardCounterModeAndHMAC(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys := rapid.SliceOfN(rapid.Byte(), keysSize, keysSize).Draw(t, "keys")
		size := rapid.IntRange(headerSize+1, MaxSize-tagSize).Draw(t, "size")
		plain := rapid.SliceOfN(rapid.Byte(), size, size).Draw(t, "plain")

		want := slices.Clone(plain)
		block, _ := aes.NewCipher(keys[:16])
		cipher.NewCTR(block, slices.Concat(plain[:8], make([]byte, 8))).XORKeyStream(want[8:], plain[8:])
		mac := hmac.New(sha256.New, keys[16:])
		mac.Write(want)
		want = append(want, mac.Sum(nil)[:12]...)

		s := newSeal(keys)
		if got := s.close(slices.Clone(plain)); !bytes.Equal(got, want) {
			t.Fatalf("sealed %x, want %x", got, want)
		}
		if body, ok := s.open(want); !ok || !bytes.Equal(body, plain[headerSize:]) {
			t.Fatalf("opened %x, %v", body, ok)
		}
	})
}

func TestTheVectorsOpen(t *testing.T) {
	var file struct {
		Keys      string
		Datagrams []struct{ About, Plain, Sealed string }
	}
	data, err := os.ReadFile("testdata/vectors.json")
	if err != nil || json.Unmarshal(data, &file) != nil || len(file.Datagrams) == 0 {
		t.Fatal("cannot read the vectors:", err)
	}
	keys, _ := hex.DecodeString(file.Keys)
	s := newSeal(keys)
	for _, vector := range file.Datagrams {
		plain, _ := hex.DecodeString(vector.Plain)
		if got := hex.EncodeToString(s.close(plain)); got != vector.Sealed {
			t.Errorf("%s: sealed as %s", vector.About, got)
		}
	}
}

func TestEachNumberIsNewAtMostOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var window replayWindow
		seen, highest := map[uint32]bool{}, uint32(0)
		for _, number := range rapid.SliceOf(rapid.Uint32Range(1, 200)).Draw(t, "numbers") {
			want := !seen[number] && number+64 > highest
			if window.isNew(number) != want {
				t.Fatalf("%d is new: %v", number, !want)
			}
			if want {
				window.add(number)
				seen[number], highest = true, max(highest, number)
			}
		}
	})
}
