package tickhold

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"fmt"
	"path/filepath"

	"github.com/tickhold/tickhold/internal/certs"
	"github.com/tickhold/tickhold/ops"
	"github.com/tickhold/tickhold/ops/admin"
	"github.com/tickhold/tickhold/save"
)

// serveAdmin completes the API. A command whose handler needs the node gets it here, with Serve.
func (n *Node) serveAdmin() {
	ops.MountProfiles(n.admin)
	n.admin.Reload = func(ctx context.Context) (admin.NodeReload, error) {
		r, err := n.Reload(ctx)
		return admin.NodeReload{Changed: r.Changed, Restart: r.Restart, Effects: r.Effects, Warnings: r.Warnings}, err
	}
	n.serveMoves()
	n.admin.MountExport(func() save.Store { return n.live.store })
	n.installConsole()
}

// checkOpsListener reads the certificate of the operator's port, and refuses to expose its token by accident.
func (n *Node) checkOpsListener() (config *tls.Config, err error) {
	switch on := &n.Config().Ops; {
	case on.Listen == "":
	case on.TLSCert != "":
		if config, err = certs.Config(on.TLSCert, on.TLSKey, n.log); err != nil {
			return nil, fmt.Errorf("ops.tls_cert and ops.tls_key: %w", err)
		}
	case !on.Plaintext && !isLoopback(on.Listen):
		return nil, fmt.Errorf("ops.listen (%s) is open to other machines, and the admin token would cross the network unencrypted: "+
			"set ops.tls_cert and ops.tls_key, or set ops.plaintext = true if that is meant", on.Listen)
	}
	return config, nil
}

// listenOps opens the operator's port, and says in the data folder where it is.
func (n *Node) listenOps(metrics *ops.Metrics) (err error) {
	on, store := &n.Config().Ops, &n.Config().Store
	n.admin.Store = n.live.store
	if err := n.admin.Open(store.Data); err != nil {
		return err
	}
	n.mountConsole()
	n.live.ops, err = ops.Listen(ops.Options{
		Address: on.Listen, TLS: n.live.opsTLS, Hosts: on.Hosts, Metrics: metrics, Admin: n.admin, Log: n.log,
		Probes: ops.Probes{Healthy: n.live.watchdog.Health, Ready: n.ready},
	})
	if err != nil {
		return err
	}
	where := admin.Whereabouts{URL: n.OpsURL()}
	for _, server := range n.cluster.Hosted() {
		where.Servers = append(where.Servers, server.Name)
	}
	if store.Redis != "" {
		where.RedisRealm = fmt.Sprintf("%.8x", sha256.Sum256([]byte(store.Redis+" "+store.Prefix)))
	}
	if on.TLSCert != "" {
		if where.Certificate, err = filepath.Abs(on.TLSCert); err != nil {
			return err
		}
	}
	return n.admin.Advertise(where)
}

// OpsURL returns where this machine finds the operator's port, with no path, or "".
func (n *Node) OpsURL() string {
	switch {
	case n.OpsAddr() == "":
		return ""
	case n.live.opsTLS == nil:
		return "http://" + local(n.OpsAddr())
	}
	return "https://" + local(n.OpsAddr())
}
