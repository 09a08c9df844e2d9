// Package monitoring has no code. It holds Prometheus's config and alert rules and
// a Grafana dashboard, with their tests. docs/monitoring.md explains them.
package monitoring
