// Package chat carries what players say to those who should hear it.
package chat
