// Package e2e plays the game in real Chromium against real servers. It holds only tests.
package e2e
