package manifest

import (
	"context"

	"github.com/tickhold/tickhold/save"
)

// IndexedNames says that every stored name of some kinds has its entries against look-alikes.
// That stays so, since every build that opens this format of store writes them with the name.
type IndexedNames struct {
	Kinds []string `json:"kinds"`
	// Looks names the data that said what looks alike.
	Looks string `json:"looks"`
	// Shared has the loose keys that several stored characters have.
	Shared []string `json:"shared,omitempty"`
}

// ReadIndexedNames returns nil if the store has no such note.
func ReadIndexedNames(ctx context.Context, store save.Store) (*IndexedNames, error) {
	m, _, err := read(ctx, store)
	return m.Names, err
}

// NoteIndexedNames gives up if another node writes the manifest meanwhile, which costs a later start only time.
func NoteIndexedNames(ctx context.Context, store save.Store, names *IndexedNames, boot save.BootID) error {
	m, version, err := read(ctx, store)
	if err != nil {
		return err
	}
	m.Names = names
	_, err = write(ctx, store, m, version, boot)
	return err
}
