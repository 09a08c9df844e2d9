package client_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"os"

	"github.com/tickhold/tickhold"
	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/gateway/client"
	"github.com/tickhold/tickhold/gateway/wire"
)

func ExampleDial() {
	address, stop := serveDemo()
	defer stop()
	ctx := context.Background()

	c, err := client.Dial(ctx, address, client.Options{})
	check(err)
	defer c.Close()
	_, err = c.GuestLogin(ctx, rand.Text()+rand.Text()) // keep this secret to come back to the account
	check(err)
	character, err := c.Create(ctx, wire.CreateCharacter{Name: "Ada", Faction: "hearth"})
	check(err)
	world, err := c.Select(ctx, character.ID)
	check(err)
	check(c.Ready(ctx))

	c.Read(func(s *client.State) {
		speed, _ := wire.ComponentOf[wire.Speed](&s.View, s.Self())
		fmt.Println(character.Name, "is in", world.Label, "and can walk", speed.UnitsPerSecond, "units a second")
	})
	check(c.Logout(ctx))
	// Output: Ada is in Alder Vale and can walk 5 units a second
}

func serveDemo() (address string, stop func()) {
	data, err := os.MkdirTemp("", "tickhold")
	check(err)
	config, err := configs.Load(configs.Source{Flags: map[string]string{"gateway.listen": "127.0.0.1:0", "ops.listen": "", "store.data": data}})
	check(err)
	node, err := tickhold.New(config, tickhold.Options{Log: slog.New(slog.DiscardHandler)})
	check(err)
	check(node.Start())
	return node.Addr(), func() {
		check(node.Stop())
		check(os.RemoveAll(data))
	}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
