package client

import (
	"net"
	"testing"
	"time"
)

func TestTheFirstKnockWaitsForTheSocket(t *testing.T) {
	port, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer port.Close()
	conn, _ := net.Pipe()
	k := newCarriers(&Client{life: t.Context()}, conn)
	defer k.close()
	k.client.Read(func(*State) {
		k.Offered("127.0.0.1", port.LocalAddr().(*net.UDPAddr).AddrPort().Port())
		k.SendDatagram(nil, []byte("knock"))
	})
	_ = port.SetReadDeadline(time.Now().Add(30 * time.Second))
	got := make([]byte, 100)
	if size, err := port.Read(got); string(got[:size]) != "knock" {
		t.Errorf("read %q, %v", got[:size], err)
	}
}
