//go:build linux

package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"sync"

	"github.com/tickhold/tickhold/bench/peers/contract"
	"github.com/tickhold/tickhold/bench/peers/swarm"
	"github.com/tickhold/tickhold/bench/peers/workload"
)

// The first byte of a Colyseus message, and the message type of room.js.
const (
	codeJoinRoom   = 10
	codeStatePatch = 15
	codeDataBytes  = 17
	typeMove       = 0
)

const maxSide = math.MaxUint16 / workload.Precision

type joinOptions struct {
	swarm.Placement
	Map int `json:"map"`
}

var (
	matchmaker = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 32}}
	roomOfMap  sync.Map
)

// protocol speaks just enough Colyseus to join, move and recognise a patch.
type protocol struct{ contract.Options }

func (p protocol) Join(ctx context.Context, player int, start workload.Position) (*swarm.Conn, error) {
	path, err := p.reserveSeat(ctx, joinOptions{swarm.Place(player, start), p.MapOf(player)})
	if err != nil {
		return nil, err
	}
	conn, err := swarm.Dial(ctx, p.Options, path)
	if err != nil {
		return nil, err
	}
	greeting, err := conn.Receive()
	if err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(greeting, []byte{codeJoinRoom}) {
		return nil, fmt.Errorf("the room answered %q", greeting)
	}
	return conn, conn.Send([]byte{codeJoinRoom})
}

// reserveSeat does the matchmaking and returns the WebSocket path of the seat.
func (p protocol) reserveSeat(ctx context.Context, options joinOptions) (string, error) {
	body, _ := json.Marshal(options) // plain numbers cannot fail
	url := "http://" + p.Address() + "/matchmake/joinOrCreate/map"
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := matchmaker.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	if err != nil {
		return "", err
	}
	var seat struct{ ProcessID, RoomID, SessionID string }
	if json.Unmarshal(body, &seat) != nil || seat.RoomID == "" {
		return "", fmt.Errorf("matchmaking answered %s: %s", response.Status, body)
	}
	if first, _ := roomOfMap.LoadOrStore(options.Map, seat.RoomID); first != seat.RoomID {
		return "", fmt.Errorf("matchmaking split map %d over two rooms", options.Map)
	}
	return "/" + seat.ProcessID + "/" + seat.RoomID + "?sessionId=" + seat.SessionID, nil
}

func (protocol) Move(b *swarm.Bot, to workload.Position) {
	at := swarm.Place(b.Player, to)
	move := [6]byte{codeDataBytes, typeMove}
	binary.LittleEndian.PutUint16(move[2:], uint16(at.X))
	binary.LittleEndian.PutUint16(move[4:], uint16(at.Y))
	b.Send(move[:])
}

func (protocol) Receive(b *swarm.Bot, _ swarm.Carrier, message []byte) {
	if len(message) > 0 && message[0] == codeStatePatch {
		b.CountUpdate()
	}
}
