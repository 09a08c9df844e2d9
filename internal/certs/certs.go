// Package certs reads PEM files. It serves a TLS certificate from two, and follows them when they are replaced.
package certs

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/tickhold/tickhold/internal/watched"
)

// Config returns a server's TLS config, or why the pair cannot be used. Handshakes
// reread the files at most once a second. A pair that has gone bad is logged, and the last good one stays in use.
func Config(certFile, keyFile string, log *slog.Logger) (*tls.Config, error) {
	pair, err := openPair(certFile, keyFile)
	if err != nil {
		return nil, err
	}
	return &tls.Config{
		MinVersion:     tls.VersionTLS12,
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return pair.Value(log), nil },
	}, nil
}

// Pair reads a certificate and its key once.
func Pair(certFile, keyFile string) (*tls.Certificate, error) {
	pair, err := openPair(certFile, keyFile)
	if err != nil {
		return nil, err
	}
	return pair.Last(), nil
}

func openPair(certFile, keyFile string) (*watched.Files[*tls.Certificate], error) {
	return watched.Open([]string{certFile, keyFile}, func(contents [][]byte) (*tls.Certificate, error) {
		pair, err := parsePair(contents[0], contents[1])
		if err != nil {
			return nil, fmt.Errorf("%s and %s are not a certificate and its key: %w", certFile, keyFile, err)
		}
		return pair, nil
	})
}

// Read returns the certificates in a file. There is at least one.
func Read(file string) (certificates []*x509.Certificate, err error) {
	text, err := watched.ReadText(file)
	if err != nil {
		return nil, err
	}
	blocks, err := Blocks(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	for _, block := range blocks {
		// A system's bundle can hold some that Go rejects, and the rest are still of use.
		if certificate, err := x509.ParseCertificate(block.Bytes); err == nil {
			certificates = append(certificates, certificate)
		}
	}
	if len(certificates) == 0 {
		return nil, fmt.Errorf("%s has no PEM certificate", file)
	}
	return certificates, nil
}

// Authorities returns a pool of the certificates in a file.
func Authorities(file string) (*x509.CertPool, error) {
	certificates, err := Read(file)
	if err != nil {
		return nil, err
	}
	pool := x509.NewCertPool()
	for _, certificate := range certificates {
		pool.AddCert(certificate)
	}
	return pool, nil
}

// Leaf returns the certificate that a config from [Config] presents now.
func Leaf(config *tls.Config) *x509.Certificate {
	pair, _ := config.GetCertificate(nil) // it cannot fail
	return pair.Leaf
}

// Expiry returns when that certificate expires.
func Expiry(config *tls.Config) time.Time { return Leaf(config).NotAfter }

func parsePair(chain, key []byte) (*tls.Certificate, error) {
	for _, text := range [][]byte{chain, key} {
		if _, err := Blocks(text); err != nil {
			return nil, err
		}
	}
	if bytes.Contains(key, []byte("ENCRYPTED")) {
		return nil, errors.New("the key has a passphrase; expected one without")
	}
	pair, err := tls.X509KeyPair(chain, key)
	if err != nil {
		return nil, err
	}
	_, err = x509.ParseCertificates(bytes.Join(pair.Certificate, nil))
	return &pair, err
}

// Blocks returns a file's PEM blocks. Package pem would pass over a damaged one, such as the end of a half-written chain.
func Blocks(text []byte) (blocks []*pem.Block, err error) {
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		blocks = append(blocks, block)
	}
	switch begun := bytes.Count(text, []byte("-----BEGIN")); {
	case begun == 0:
		return nil, errors.New("a file has no PEM block, which starts with -----BEGIN")
	case len(blocks) < begun:
		return nil, errors.New("a PEM block is cut short, indented, or has lost its line ends")
	}
	return blocks, nil
}
