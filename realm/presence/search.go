package presence

import "github.com/tickhold/tickhold/realm/presence/presenceapi"

// Search is an operator's WhoSearch, with pages of any size. It is answered by [Listing].
type Search struct {
	presenceapi.WhoSearch
	Size int
}

// Listing is one page, and how many characters are on all pages.
type Listing struct {
	Characters []Listed
	Total      int
}

// Listed is a character in the world.
type Listed struct {
	Location
	ZoneName string
}

func (w *who) list(s Search, reply func(Listing, error)) {
	found, total, err := w.find(s.WhoSearch, s.Size)
	listing := Listing{Total: total}
	for _, e := range found {
		listing.Characters = append(listing.Characters, Listed{e.Location, w.roster.Whereabouts(&e.Location).Zone})
	}
	reply(listing, err)
}
