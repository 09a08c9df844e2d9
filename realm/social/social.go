// Package social keeps each account's friends and the accounts that it ignores.
// Other modules ask it with [Allowed] before they pass on an invitation, a letter or a request.
package social
