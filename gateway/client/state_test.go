package client_test

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"

	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/gateway/wire"
)

func frames(messages ...wire.Message) (stream []byte) {
	for _, message := range messages {
		stream, _ = wire.Append(stream, message)
	}
	return stream
}

func TestStateFollowsAStreamCutAnywhere(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var sent []byte
		s := client.NewState(func(data []byte) { sent = append(sent, data...) })
		stream := frames(wire.LoggedIn{Account: "a"}, wire.EnterWorld{World: "w"}, wire.Place{Epoch: 1}, wire.Probe{},
			wire.Place{Epoch: 2, X: 48, Y: -16, Cause: wire.PlaceCorrected}, wire.LogoutReady{})
		for len(stream) > 0 {
			size := rapid.IntRange(1, len(stream)).Draw(t, "size")
			if err := s.Receive(stream[:size]); err != nil {
				t.Fatal(err)
			}
			clear(stream[:size])
			stream = stream[size:]
		}
		if x, y := s.Position(); x != 1.5 || y != -0.5 || s.Corrections != 1 || s.World.World != "w" || s.Login.Account != "a" {
			t.Fatalf("the state is %+v", s)
		}
		if s.Move(2, 0, 9); !bytes.Equal(sent, frames(wire.Ping{}, wire.LogoutConfirm{}, wire.Move{Epoch: 2, X: 64, Facing: 9})) {
			t.Fatalf("it sent %q", sent)
		}
	})
}

func TestParseAddress(t *testing.T) {
	for address, want := range map[string]string{
		"127.0.0.1:7480": "ws://127.0.0.1:7480/ws", "[::1]:1": "ws://[::1]:1/ws", "WSS://play.example": "wss://play.example/ws",
		"ws://play.example/game": "ws://play.example/game", "tcp://localhost:1": "tcp://localhost:1",
		"": "", "localhost": "", "tcp://localhost": "", "http://localhost:1": "", "localhost:port": "",
	} {
		if got, err := client.ParseAddress(address); (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("%q gave %v, %v", address, got, err)
		}
	}
}
