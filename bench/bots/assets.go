package bots

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/tickhold/tickhold/gateway/client"
)

var errOtherCatalog = errors.New("the map has another catalog")

// assets holds what has been made of each asset, so that one bot fetches it for all.
type assets struct {
	mu   sync.Mutex
	made map[string]any
}

// load decodes a JSON asset and prepares it. After a failure the next bot tries again.
func load[File, Made any](ctx context.Context, b *bot, name string, prepare func(*File) (Made, error)) (Made, error) {
	return prepared(&b.assets, func(name string) (data []byte, err error) {
		err = b.despiteMoves(ctx, func(ctx context.Context) (err error) {
			data, err = b.client.Asset(ctx, name)
			return err
		})
		return data, err
	}, name, prepare)
}

func prepared[File, Made any](a *assets, fetch func(string) ([]byte, error), name string, prepare func(*File) (Made, error)) (made Made, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	key := fmt.Sprintf("%T %s", made, name) // one asset may be made into several things
	if made, ok := a.made[key].(Made); ok {
		return made, nil
	}
	var file File
	data, err := fetch(name)
	if err == nil {
		err = json.Unmarshal(data, &file)
	}
	if err == nil {
		made, err = prepare(&file)
	}
	if err != nil {
		return made, fmt.Errorf("loading %q: %w", name, err)
	}
	if a.made == nil {
		a.made = map[string]any{}
	}
	a.made[key] = made
	return made, nil
}

// everyStepKnowing is [bot.everyStep] for a play that reads the catalog. After a reload that differs from map to map.
func (b *bot) everyStepKnowing(ctx context.Context, learn func(catalog string) error, act func(*client.State, time.Duration) error) error {
	for {
		known := b.world.Catalog
		if err := learn(known); err != nil {
			return err
		}
		err := b.everyStep(ctx, func(s *client.State, elapsed time.Duration) error {
			if s.World.Catalog != known {
				return errOtherCatalog
			}
			return act(s, elapsed)
		})
		if !errors.Is(err, errOtherCatalog) {
			return err
		}
	}
}
