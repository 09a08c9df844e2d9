package account

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"

	"github.com/tickhold/tickhold/internal/certs"
	"github.com/tickhold/tickhold/internal/watched"
)

const (
	// A bad token is tried against every key of its kind, so their number is its cost.
	maxKeyFiles, maxKeysInFile = 8, 8
	minRSABits, maxRSABits     = 2048, 8192
)

var (
	secretAlgorithms = []string{"HS256", "HS384", "HS512"}
	rsaAlgorithms    = []string{"RS256", "RS384", "RS512", "PS256", "PS384", "PS512"}
	curveAlgorithms  = map[string][]string{"P-256": {"ES256"}, "P-384": {"ES384"}, "P-521": {"ES512"}}
)

// tokenKey is good only for its own algorithms, whatever a token's header asks for.
type tokenKey struct {
	key        any
	algorithms []string
}

func openKeyFile(path string) (*watched.Files[[]tokenKey], error) {
	return watched.Open([]string{path}, func(contents [][]byte) ([]tokenKey, error) {
		keys, err := parseKeys(contents[0])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		return keys, nil
	})
}

func parseKeys(text []byte) (keys []tokenKey, err error) {
	blocks, err := certs.Blocks(text)
	if err != nil {
		return nil, err
	}
	if len(blocks) > maxKeysInFile {
		return nil, fmt.Errorf("expected at most %d keys, got %d", maxKeysInFile, len(blocks))
	}
	for _, block := range blocks {
		key, err := publicKey(block)
		if err != nil {
			return nil, err
		}
		algorithms, err := algorithmsOf(key)
		if err != nil {
			return nil, err
		}
		keys = append(keys, tokenKey{key, algorithms})
	}
	return keys, nil
}

func publicKey(block *pem.Block) (any, error) {
	switch block.Type {
	case "PUBLIC KEY":
		return x509.ParsePKIXPublicKey(block.Bytes)
	case "RSA PUBLIC KEY":
		return x509.ParsePKCS1PublicKey(block.Bytes)
	}
	// Not certificates: in a chain, the authority's key would sign logins too.
	return nil, fmt.Errorf(`expected a PUBLIC KEY, got %q; "openssl pkey -pubout" makes one from a private key, and "openssl x509 -pubkey -noout" from a certificate`, block.Type)
}

func algorithmsOf(key any) ([]string, error) {
	switch key := key.(type) {
	case *rsa.PublicKey:
		if bits := key.N.BitLen(); bits < minRSABits || bits > maxRSABits {
			return nil, fmt.Errorf("expected an RSA key of %d to %d bits, got %d", minRSABits, maxRSABits, bits)
		}
		return rsaAlgorithms, nil
	case *ecdsa.PublicKey:
		if algorithms := curveAlgorithms[key.Params().Name]; algorithms != nil {
			return algorithms, nil
		}
	case ed25519.PublicKey:
		return []string{"EdDSA"}, nil
	}
	return nil, errors.New("expected an RSA, Ed25519, P-256, P-384 or P-521 key")
}
