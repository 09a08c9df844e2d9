// Package deploy has no code. It holds the release script, a Dockerfile, Compose
// files and a systemd unit, with their tests. docs/install.md explains them.
package deploy
