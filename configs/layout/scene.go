package layout

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"

	"github.com/tickhold/tickhold/internal/scenes"
	"github.com/tickhold/tickhold/internal/shapes"
	"github.com/tickhold/tickhold/internal/tiled"
)

const defaultTileSize = 32 // pixels, for a layout built in code

// Scene is what a client needs to draw a world and predict its own movement. docs/maps.md describes its JSON.
// Its method Grid rebuilds the free and blocked cells, for a client that finds its own way.
type Scene = scenes.Scene

// Scene describes the layout for clients. It samples the terrain at the centre
// of each cell, and fails if that is larger than a Tiled map may be.
func (l layoutEngine) Scene() (*Scene, error) {
	if l.Terrain == nil {
		return nil, errors.New("the layout has no terrain")
	}
	bounds := l.Terrain.Bounds()
	left, top := math.Floor(float64(bounds.Min.X)), math.Floor(float64(bounds.Min.Y))
	width, height := math.Ceil(float64(bounds.Max.X))-left, math.Ceil(float64(bounds.Max.Y))-top
	if !scenes.Fits(width, height) {
		return nil, fmt.Errorf("the terrain spans %v x %v units; the limit is %d a side and %d in all",
			width, height, tiled.MaxSide, tiled.MaxCells)
	}
	s := &Scene{
		X: int(left), Y: int(top), Width: int(width), Height: int(height),
		Orientation: string(tiled.Orthogonal), TileWidth: defaultTileSize, TileHeight: defaultTileSize,
		Layers: []scenes.Layer{}, Tilesets: []scenes.Tileset{},
	}
	if a := l.art; a != nil {
		s.Orientation, s.TileWidth, s.TileHeight, s.Background = a.orientation, a.tileWidth, a.tileHeight, a.background
		s.Layers, s.Tilesets = append(s.Layers, a.layers...), append(s.Tilesets, a.tilesets...)
		s.Pictures, s.ParallaxOrigin = a.pictures, a.parallaxOrigin
	}
	scenes.Sample(s, l.Terrain)
	s.Zones, s.Gates = l.areas("")
	return s, nil
}

// areas leaves out where a gate leads if that is the world itself.
func (l *Layout) areas(world string) (zones, gates []scenes.Area) {
	zones, gates = []scenes.Area{}, []scenes.Area{}
	for _, zone := range l.Zones {
		zones = append(zones, sceneArea(zone.ID, zone.Name, zone.shape()))
	}
	for _, gate := range l.Gates {
		area := sceneArea(0, gate.Name, gate.shape())
		area.Return = gate.To.Return
		if gate.To.World != world {
			area.To = gate.To.World
		}
		gates = append(gates, area)
	}
	return zones, gates
}

func sceneArea(id uint32, name string, s shapes.Shape) scenes.Area {
	r := s.Box
	area := scenes.Area{ID: id, Name: name, X: r.Min.X, Y: r.Min.Y, Width: r.Max.X - r.Min.X, Height: r.Max.Y - r.Min.Y}
	if s.Outline != nil {
		area.Line = s.Outline.Line
		for _, corner := range s.Outline.Corners {
			area.Outline = append(area.Outline, [2]float32{corner.X, corner.Y})
		}
	}
	return area
}

// Assets returns the files that clients fetch, by name: "worlds/<world>.json",
// which is the Scene, "outlines/<world>.json" if that is large, and the images that it names.
// An image's name follows from its content, so worlds can share it and clients can keep it for ever.
func (l layoutEngine) Assets(world string, cache scenes.Cache) (map[string][]byte, error) {
	published, err := l.publish(world, cache)
	if err != nil {
		return nil, fmt.Errorf("world %q: %w", world, err)
	}
	l.split.Store(published.Split)
	assets := map[string][]byte{"worlds/" + world + ".json": published.Whole}
	if published.Outline != nil {
		assets["outlines/"+world+".json"] = published.Outline
	}
	if l.art != nil {
		maps.Copy(assets, l.art.images)
	}
	return assets, nil
}

func (l layoutEngine) publish(world string, cache scenes.Cache) (scenes.Published, error) {
	zones, gates := l.areas(world)
	areas, err := json.Marshal([][]scenes.Area{zones, gates})
	if err != nil {
		return scenes.Published{}, err
	}
	source := scenes.Source{Art: l.art, Terrain: l.Terrain, Areas: string(areas)}
	if !reflect.ValueOf(source).Comparable() {
		source.Terrain = l.Layout // a game's own type of terrain may be no key
	}
	if published, known := cache[source]; known {
		return published, nil
	}
	scene, err := l.Scene()
	if err != nil {
		return scenes.Published{}, err
	}
	scene.Gates = gates
	published, err := scene.Publish()
	if err == nil {
		cache[source] = published
	}
	return published, err
}
