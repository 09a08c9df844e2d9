package redisurl_test

import (
	"net"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/internal/redisurl"
)

func FuzzAURLGivesAddressesOrAnErrorThatQuotesNothing(f *testing.F) {
	f.Add("redis://user:", "@host:1/2")
	f.Add("rediss+sentinel://a,[::1]:2/main/1?ca_file=x&sentinel_password=", "")
	f.Add("redis+cluster://:", "@a, b")
	f.Add("redis://", "]")
	f.Add("unix:///run/", "?db=1")
	f.Fuzz(func(t *testing.T, before, after string) {
		const secret = "hunter2"
		address, err := redisurl.Parse(before + secret + after)
		if err != nil {
			if strings.Contains(err.Error(), secret) {
				t.Fatal(err)
			}
			return
		}
		if len(address.Hosts) == 0 || address.DB < 0 || (address.Primary != "") != (address.Layout == redisurl.Sentinel) {
			t.Fatalf("got %+v", address)
		}
		for _, host := range address.Hosts {
			if name, _, err := net.SplitHostPort(host); address.Layout != redisurl.Socket && (err != nil || name == "") {
				t.Fatalf("%q cannot be dialled: %v", host, err)
			}
		}
	})
}
