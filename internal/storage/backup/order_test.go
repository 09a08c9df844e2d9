package backup_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"

	"github.com/tickhold/tickhold/internal/storage/boltstore"
	"github.com/tickhold/tickhold/save"
)

// linesOf gives a record, its section and its name.
func linesOf(number int, data string) []string {
	key := fmt.Sprintf("character/%05d", number)
	return []string{
		fmt.Sprintf(`{"record":{"key":%q,"version":"1","first":"1"}}`, key),
		fmt.Sprintf(`{"section":{"key":%q,"name":"bag","version":1,"data":%q}}`, key, data),
		fmt.Sprintf(`{"name":{"name":%q,"key":%q}}`, key, key),
	}
}

// An export of Redis has no order, and may repeat a record.
func TestRecordsInAnyOrderGiveTheSameFile(t *testing.T) {
	const records = 5000
	data := strings.Repeat("QUJD", 300) // so that the sort needs its file
	var sorted, shuffled []string
	order := rand.New(rand.NewPCG(1, 2)).Perm(records)
	for _, number := range order[:50] {
		shuffled = append(shuffled, linesOf(number, "T0xE")...)
	}
	for i, number := range order {
		sorted, shuffled = append(sorted, linesOf(i, data)...), append(shuffled, linesOf(number, data)...)
	}
	unsent := `{"unsent":[{"Key":"character/00007","Expect":"1","Version":"2"}]}`
	dir := t.TempDir()
	want, got := inFolder(t.TempDir()), inFolder(dir)
	ok(t, want.load(sealed(append(sorted, unsent)...)))
	ok(t, got.load(sealed(append(shuffled, unsent)...)))
	if files, _ := os.ReadDir(dir); len(files) != 1 {
		t.Errorf("the folder has %v", files)
	}
	if !slices.Equal(got.export(t), want.export(t)) {
		t.Error("the exports differ")
	}
	got.use(t, func(store save.Store) {
		read, err := store.Read(t.Context(), []save.Key{"character/00007"})
		if err != nil || read[0].Version != "2" {
			t.Errorf("the unsent commit has left %v and %v", read[0].Version, err)
		}
	})
}

// Each page that a transaction writes again leaves the old one free.
func TestRecordsOutOfOrderDoNotHaveTheSamePagesWrittenOverAndOver(t *testing.T) {
	var lines []string
	for _, number := range rand.New(rand.NewPCG(1, 2)).Perm(8000) {
		lines = append(lines, linesOf(number, strings.Repeat("QUJD", 100))...)
	}
	dir := t.TempDir()
	ok(t, inFolder(dir).load(sealed(lines...)))
	db, err := bolt.Open(filepath.Join(dir, boltstore.FileName), 0o600, nil)
	ok(t, err)
	defer db.Close()
	if free := db.Stats().FreePageN; free > 100 {
		t.Errorf("%d pages are free", free)
	}
}
