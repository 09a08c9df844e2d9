package scenes

import "encoding/json"

// Published is a scene as clients are sent it. It never changes.
type Published struct {
	Whole []byte
	// Outline and Split are nil unless Whole is longer than [MaxWhole].
	Outline []byte
	Split   *Split
}

// Publish encodes the scene.
func (s *Scene) Publish() (Published, error) {
	whole, err := json.Marshal(s)
	if err != nil || len(whole) <= MaxWhole {
		return Published{Whole: whole}, err
	}
	outline, err := json.Marshal(s.Outline())
	return Published{whole, outline, s.Split()}, err
}

// Source is all that a scene is made from.
type Source struct {
	Art, Terrain any    // compared by identity
	Areas        string // its zones and gates, encoded
}

// Cache lets worlds whose scenes have the same source share one.
type Cache map[Source]Published
