// Package goclient tests the Go client's calls: real clients play every feature on one real node.
package goclient
