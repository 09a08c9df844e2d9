package goclient

import (
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/gateway/wire"
)

const studioSecret = "a secret of the studio, for this test alone"

func playAccounts(s *scene) {
	login := func(secret string) (wire.LoggedIn, error) {
		c := must(client.Dial(s.ctx, s.addr, client.Options{}))(s)
		defer c.Close()
		claims := jwt.MapClaims{"sub": "player-1", "iss": "studio", "aud": "realm", "exp": time.Now().Add(time.Hour).Unix()}
		return c.TokenLogin(s.ctx, must(jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(secret)))(s))
	}
	first := must(login(studioSecret))(s)
	s.equal(first.Studio, true)
	s.equal(must(login(studioSecret))(s).Account, first.Account)
	s.refused(errorOf(login("not "+studioSecret)), "bad_token")
}
