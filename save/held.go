package save

// Held is value that a record holds. An audit finds it in any JSON section by
// the key "held", so keep all value as Held, and use that key for nothing else.
type Held struct {
	Of    string `json:"held,omitempty"`
	Count int64  `json:"count,omitempty"`
}
