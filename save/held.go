package save

// Held is value that a record holds. An audit finds it in any JSON section by
// the key "held", so keep all value as Held, and use that key for nothing else.
type Held struct {
	Of    string `json:"held,omitempty"`
	Count int64  `json:"count,omitempty"`
}

// Amounts returns what is held, as a parcel carries it.
func Amounts(held []Held) (value []Amount) {
	for _, h := range held {
		value = append(value, Amount(h))
	}
	return value
}
