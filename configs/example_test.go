package configs_test

import (
	"fmt"

	"github.com/tickhold/tickhold/configs"
)

func ExampleConfig_Table() {
	cfg, err := configs.Load(configs.Source{File: "game.toml", Text: "[fishing]\nrods = 3\nbite_chance = 1.5"})
	if err != nil {
		panic(err)
	}
	var fishing struct {
		Rods       int     `toml:"rods" default:"1" min:"1" max:"5"`
		BiteChance float64 `toml:"bite_chance" default:"0.2" min:"0" max:"1"`
	}
	cfg.Table("fishing", &fishing)

	_, err = cfg.Check()
	fmt.Println(fishing.Rods, fishing.BiteChance)
	fmt.Println(err)
	// Output:
	// 3 0.2
	// game.toml:3: fishing.bite_chance: expected a finite number from 0 to 1, got 1.5
}
