// Package badinput tests a whole realm against senseless messages, damaged content and unruly sockets.
package badinput
