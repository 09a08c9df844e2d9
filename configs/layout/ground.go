package layout

import (
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/tickhold/tickhold/configs/terrain"
	"github.com/tickhold/tickhold/configs/tiled"
)

// maxCollisionWork bounds the cells and edges that collision objects touch in
// all: enough to cover the largest map 16 times over.
const maxCollisionWork = 16 * tiled.MaxCells

func (b *builder) buildGround() error {
	bounds := b.source.Bounds
	blocked := make([]bool, bounds.Dx()*bounds.Dy())
	at := func(x, y int) *bool { return &blocked[(y-bounds.Min.Y)*bounds.Dx()+x-bounds.Min.X] }

	solid := b.solidTiles()
	for _, layer := range b.source.TileLayers {
		whole := containsOneOf(layer.Name, b.names.CollisionLayers)
		if !whole && len(solid) == 0 {
			continue
		}
		layer.Each(func(x, y int, gid tiled.GID) {
			if (whole || solid[gid.Tile()]) && image.Pt(x, y).In(bounds) {
				*at(x, y) = true
			}
		})
	}

	work := 0
	block := func(strip image.Rectangle) {
		work += strip.Dx() * strip.Dy()
		for y := strip.Min.Y; y < strip.Max.Y && work <= maxCollisionWork; y++ {
			for x := strip.Min.X; x < strip.Max.X; x++ {
				*at(x, y) = true
			}
		}
	}
	for _, layer := range b.source.ObjectLayers {
		classless := 0
		for _, o := range layer.Objects {
			if o.Class == "" {
				classless++
			}
			if !isOneOf(o.Class, b.names.CollisionClasses) {
				continue
			}
			edges := b.source.Cover(o, block)
			if work += edges; work > maxCollisionWork {
				return fmt.Errorf("%s: collision objects pass the limit of %d cells and edges in all",
					b.source.Place(o), maxCollisionWork)
			}
		}
		if classless > 0 && containsOneOf(layer.Name, b.names.CollisionLayers) {
			b.warn(b.layerPlace(&layer.Layer), "%d objects have no class and block nothing; give them the class %q",
				classless, b.names.CollisionClasses[0])
		}
	}

	b.grid = terrain.NewGrid(bounds.Min.X, bounds.Min.Y, bounds.Dx(), bounds.Dy(),
		func(x, y int) bool { return *at(x, y) })
	b.layout.Terrain = b.grid
	return nil
}

// solidTiles returns the gids of the tiles that block wherever they are.
func (b *builder) solidTiles() map[int]bool {
	solid := map[int]bool{}
	for _, set := range b.source.Tilesets {
		for _, id := range slices.Sorted(maps.Keys(set.Tiles)) {
			tile, gid := set.Tiles[id], set.FirstGID+id
			place := fmt.Sprintf("%s:%d: tileset %.80q, tile %d", set.File, tile.Line, set.Name, id)
			// A tileset that has grown since the map was saved can reach into the next one's gids.
			if b.flag(place, tile.Properties, b.names.CollidesProperty) && b.source.TilesetOf(tiled.GID(gid)) == set {
				solid[gid] = true
			}
		}
	}
	return solid
}
