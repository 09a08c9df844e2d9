package account

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/golang-jwt/jwt/v5"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/watched"
	"github.com/tickhold/tickhold/owner"
)

const (
	tokenLeeway = 30 * time.Second // for clocks that differ
	tokenQueue  = 4096
	maxSubject  = 255 // bytes, as in OpenID Connect
)

func badToken(why string) error { return wire.Refusal("bad_token", "That login token "+why+".") }

var (
	errBadSubject    = badToken("needs a subject (sub) of 1 to 255 bytes of text")
	errBadSignature  = badToken("is not signed with a key and an algorithm that this realm accepts")
	errStudioAccount = wire.Refusal("studio_account", "This account logs in through its studio, so it cannot have a password here.")

	// The library's own messages can quote parts of a token.
	tokenRefusals = []struct{ cause, refusal error }{
		{jwt.ErrTokenMalformed, badToken("is not a JWT whose claims have their standard types")},
		{jwt.ErrTokenRequiredClaimMissing, badToken("lacks its expiry (exp), issuer (iss) or audience (aud)")},
		{jwt.ErrTokenInvalidIssuer, badToken("has another issuer (iss)")},
		{jwt.ErrTokenInvalidAudience, badToken("is for another audience (aud)")},
		{jwt.ErrTokenNotValidYet, badToken("is not valid yet (nbf)")},
		{jwt.ErrTokenExpired, wire.Refusal("token_expired", "Your login has expired. Sign in again.")},
	}
)

// verifier checks a studio's tokens. It reads files, so it runs in its pool, where tokens do not wait behind passwords.
type verifier struct {
	pool             owner.Pool
	issuer, audience string
	secret           []tokenKey // one or none
	files            []*watched.Files[[]tokenKey]
}

// readKeys reports to the config the files that it cannot use.
func (v *verifier) readKeys(config *configs.Config) {
	settings := &config.Accounts
	v.pool.Workers, v.pool.Queue = settings.HashWorkers, tokenQueue
	v.issuer, v.audience = settings.JWTIssuer, settings.JWTAudience
	if settings.JWTSecret != "" {
		v.secret = []tokenKey{{[]byte(settings.JWTSecret), secretAlgorithms}}
	}
	if len(settings.JWTKeys) > maxKeyFiles {
		config.Fault(fmt.Errorf("accounts.jwt_keys: expected at most %d files, got %d", maxKeyFiles, len(settings.JWTKeys)))
		return
	}
	for _, path := range settings.JWTKeys {
		if file, err := openKeyFile(path); err != nil {
			config.Fault(fmt.Errorf("accounts.jwt_keys: %w", err))
		} else {
			v.files = append(v.files, file)
		}
	}
}

// subject returns whom a token is for, or a refusal.
func (v *verifier) subject(token string, now time.Time, log *slog.Logger) (string, error) {
	keys := slices.Clone(v.secret)
	for _, file := range v.files {
		keys = append(keys, file.Value(log)...)
	}
	var claims jwt.RegisteredClaims
	_, err := jwt.ParseWithClaims(strings.TrimSpace(token), &claims, func(parsed *jwt.Token) (any, error) {
		var fitting jwt.VerificationKeySet // the library refuses an empty one
		for _, k := range keys {
			if slices.Contains(k.algorithms, parsed.Method.Alg()) {
				fitting.Keys = append(fitting.Keys, k.key)
			}
		}
		return fitting, nil
	}, jwt.WithExpirationRequired(), jwt.WithIssuer(v.issuer), jwt.WithAudience(v.audience),
		jwt.WithLeeway(tokenLeeway), jwt.WithTimeFunc(func() time.Time { return now }))
	if err != nil {
		return "", refusalFor(err)
	}
	// JSON turns all bad text into one character, which would give two subjects one account.
	garbled := func(r rune) bool { return r == utf8.RuneError || unicode.IsControl(r) }
	if claims.Subject == "" || len(claims.Subject) > maxSubject || strings.ContainsFunc(claims.Subject, garbled) {
		return "", errBadSubject
	}
	return claims.Subject, nil
}

func refusalFor(err error) error {
	for _, known := range tokenRefusals {
		if errors.Is(err, known.cause) {
			return known.refusal
		}
	}
	return errBadSignature
}

func (m *Accounts) tokenLogin(login attempt, request *wire.TokenLogin) error {
	if !m.mod.Config.Accounts.TakesTokens() {
		return errMethodOff
	}
	now, log := time.Unix(0, int64(m.mod.Now())), m.mod.Log
	if !m.tokens.pool.Submit(func() {
		subject, err := m.tokens.subject(request.Token, now, log)
		login.then(err, func() error {
			m.findOrOpen(login, hashedName("subject/", subject), credentials{Subject: subject})
			return nil
		})
	}) {
		return wire.ErrBusy
	}
	return nil
}

// hashedName makes a unique name in the store. Each way to log in has a prefix of its own.
func hashedName(prefix, text string) string {
	sum := sha256.Sum256([]byte(text))
	return prefix + hex.EncodeToString(sum[:])
}
