package cli

import (
	"fmt"

	"github.com/alecthomas/kong"

	"github.com/tickhold/tickhold"
)

type checkCmd struct{ configFlag }

func (c *checkCmd) Run(k *kong.Context, game *Game) error {
	config, err := c.load(game, nil)
	if err != nil {
		return err
	}
	node, err := tickhold.New(config, tickhold.Options{Features: game.Features, Web: game.Web})
	if err == nil {
		err = node.CheckListeners()
	}
	if err != nil {
		return err
	}
	for _, warning := range node.Warnings {
		_, _ = fmt.Fprintln(k.Stderr, "warning:", warning)
	}
	_, err = fmt.Fprintf(k.Stdout, "ok: %d worlds, %d factions, %d warnings\n", len(config.Worlds), len(config.Factions), len(node.Warnings))
	return err
}
