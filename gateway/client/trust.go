package client

import (
	"crypto/tls"

	"github.com/tickhold/tickhold/internal/certs"
)

// Trust returns a config for [Options] that trusts only the authorities, or self-signed certificates, in a PEM file.
func Trust(file string) (*tls.Config, error) {
	roots, err := certs.Authorities(file)
	if err != nil {
		return nil, err
	}
	return &tls.Config{RootCAs: roots}, nil
}
