package node_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/internal/engine"
	"github.com/tickhold/tickhold/internal/test/redistest"
)

func TestAListenerThatOthersReachNeedsTLSAProxyOrConsent(t *testing.T) {
	const web, tcp, proxy = "listen = ':7480'\n", "tcp_listen = '0.0.0.0:7481'\n", "trusted_proxies = ['10.0.0.0/8']\n"
	pair, other := redistest.NewCertificate(t), redistest.NewCertificate(t)
	const besideTheConfig = "tls_cert = 'cert.pem'\n"
	for text, want := range map[string]string{
		"listen = 'localhost:7480'\ntcp_listen = '[::1]:7481'": "",
		web:                              "gateway.listen (:7480) is open",
		"listen = 'play.example:7480'":   "gateway.plaintext = true",
		web + tcp + "plaintext = true":   "",
		web + proxy:                      "",
		"udp_listen = ':7480'":           "gateway.udp_listen (:7480) is open",
		"udp_listen = '127.0.0.1:7480'":  "",
		"udp_listen = ':7480'\n" + proxy: "",
		web + tcp + proxy:                "gateway.tcp_listen (0.0.0.0:7481) is open",
		web + tcp + proxy + "tcp_proxy_protocol = true":     "",
		tcp + "tcp_proxy_protocol = true":                   "needs gateway.trusted_proxies",
		web + "trusted_proxies = ['0.0.0.0/0']":             "every client",
		web + tcp + besideTheConfig + "tls_key = 'key.pem'": "",
		besideTheConfig: "needs gateway.tls_key",
		besideTheConfig + "tls_key = 'absent.pem'":                   "absent.pem",
		besideTheConfig + fmt.Sprintf("tls_key = %q", other.KeyFile): "does not match",
	} {
		config, err := configs.Load(configs.Source{File: filepath.Join(filepath.Dir(pair.File), "realm.toml"), Text: "[gateway]\n" + text})
		if err != nil {
			t.Fatal(err)
		}
		node, err := tickhold.New(config, tickhold.Options{})
		if err == nil {
			err = engine.Of(node).CheckListeners()
		}
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngave %v, want %q", text, err, want)
		}
	}
}
