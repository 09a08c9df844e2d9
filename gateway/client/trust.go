package client

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
)

// Trust returns a config for [Options] that trusts only the authorities, or self-signed certificates, in a PEM file.
func Trust(file string) (*tls.Config, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(bytes.ReplaceAll(text, []byte("\uFEFF"), nil)) {
		return nil, fmt.Errorf("%s holds no certificate; expected PEM text in UTF-8", file)
	}
	return &tls.Config{RootCAs: roots}, nil
}
