package memstore_test

import (
	"testing"

	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/save/memstore"
	"github.com/tickhold/tickhold/save/storetest"
)

func TestConformance(t *testing.T) {
	storetest.Run(t, func(*testing.T) save.Store { return memstore.New() })
}
