package csharp_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/internal/test/livetest"
	"github.com/tickhold/tickhold/internal/test/processtest"
	"github.com/tickhold/tickhold/internal/test/redistest"
	"github.com/tickhold/tickhold/internal/test/udprelay"
)

const (
	studioSecret = "a secret that only this test has any use for"
	studio       = `accounts = { open_signup = true, jwt_issuer = "studio", jwt_audience = "realm", jwt_secret = "` + studioSecret + `" }`
	// A stalled test must not lose its session.
	longGrace = "accounts.grace = \"5m\"\n"
	withUDP   = "gateway.udp_listen = \"127.0.0.1:0\"\n"
)

// startNodes returns what Nodes.cs reads: an address for each node, the certificates to trust, and a studio's token.
func startNodes(t *testing.T, frontier processtest.Binary) map[string]string {
	trusted, identities := certificates(t)
	demo := livetest.Start(t, longGrace+withUDP, odd)
	secure := livetest.Start(t, studio+"\n"+tlsKeys(t, identities["issued"]))
	network := udprelay.Start(t)
	realm := fmt.Sprintf("%sstore.redis = %q\nservers.east.udp_address = %q\n[servers.west]\n",
		longGrace+withUDP, redistest.Start(t).URL(), strings.Replace(network.Addr(), "127.0.0.1", "localhost", 1))
	east, west := livetest.StartServers(t, realm, []string{"east"}, odd), livetest.StartServers(t, realm, []string{"west"}, odd)
	island := frontier.Serve(t, t.TempDir(), "--lag", "100ms")
	nodes := map[string]string{
		"trusted": trusted, "token": studioToken(),
		"demo": "ws://" + demo.Addr() + "/ws", "demo-tcp": "tcp://" + demo.TCPAddr(),
		"secure": "wss://" + secure.Addr(), "secure-tcp": "tls://" + secure.TCPAddr(),
		"east": east.Addr(), "east-tcp": "tcp://" + east.TCPAddr(),
		"west": "ws://" + west.Addr(), "west-tcp": "tcp://" + west.TCPAddr(),
		"frontier-lag": "ws://" + island.Addr + "/ws", "east-network": steer(t, network, east.UDPAddr()),
	}
	for name, server := range identities {
		nodes["tls-"+name] = "tls://" + relay(t, server.config(), demo.TCPAddr())
	}
	return nodes
}

// steer returns an address that takes one word on each connection, sets the network to it, and hangs up.
func steer(t *testing.T, network *udprelay.Relay, node string) string {
	network.To(node)
	faults := map[string]udprelay.Faults{"good": {}, "bad": {Loss: 0.15, Repeat: 0.15, Reorder: 0.15}, "blocked": {Loss: 1}}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	return serve(t, listener, func(client net.Conn) {
		var word string
		_, _ = fmt.Fscanln(client, &word)
		if word == "rebind" {
			network.To(node)
		} else if chosen, known := faults[word]; known {
			network.Set(chosen)
		} else {
			t.Errorf("no network is %q", word)
		}
		_ = client.Close()
	})
}

func tlsKeys(t *testing.T, server *identity) string {
	key, err := x509.MarshalPKCS8PrivateKey(server.key)
	must(t, err)
	folder := t.TempDir()
	write(t, folder, "cert.pem", server.pem())
	write(t, folder, "key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	return fmt.Sprintf("[gateway]\ntls_cert = %q\ntls_key = %q\n", filepath.Join(folder, "cert.pem"), filepath.Join(folder, "key.pem"))
}

func studioToken() string {
	encode := base64.RawURLEncoding.EncodeToString
	claims, _ := json.Marshal(map[string]any{"sub": "ada", "iss": "studio", "aud": "realm", "exp": time.Now().Add(time.Hour).Unix()})
	text := encode([]byte(`{"alg":"HS256"}`)) + "." + encode(claims)
	signature := hmac.New(sha256.New, []byte(studioSecret))
	signature.Write([]byte(text))
	return text + "." + encode(signature.Sum(nil))
}

// relay passes connections on to a node, behind TLS.
func relay(t *testing.T, config *tls.Config, node string) string {
	listener, err := tls.Listen("tcp", "127.0.0.1:0", config)
	must(t, err)
	return serve(t, listener, func(client net.Conn) {
		server, err := net.Dial("tcp", node)
		if err != nil {
			_ = client.Close()
			return
		}
		go pass(client, server)
		go pass(server, client)
	})
}

func serve(t *testing.T, listener net.Listener, take func(client net.Conn)) (address string) {
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			take(client)
		}
	}()
	return listener.Addr().String()
}

func pass(from, to net.Conn) {
	_, _ = io.Copy(to, from)
	_ = to.Close()
}

func write(t *testing.T, folder, name, text string) {
	t.Helper()
	must(t, os.MkdirAll(folder, 0o700))
	must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
