package backup

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/tickhold/tickhold/internal/test/misspelt"
)

func usualLines(t *testing.T) (lines [][]byte) {
	for _, e := range []Entry{
		{Section: &Section{Key: "character/é", Name: "bag", Version: 4294967295, Data: []byte("\x00\xff{}")}},
		{Section: &Section{Key: "k", Name: "n", Data: []byte{}}},
		{Record: &Record{Key: "account/1", Version: "v2", Holder: "node", First: "v1"}},
		{Record: &Record{Key: "k", Version: "v1"}},
	} {
		text, err := json.Marshal(e)
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, text)
	}
	return lines
}

func TestTheLinesOfAnExportTakeTheShortCut(t *testing.T) {
	for _, text := range usualLines(t) {
		_, section := parseSection(text)
		_, record := parseRecord(text)
		if section == record {
			t.Errorf("%s: a section %v, a record %v", text, section, record)
		}
	}
}

func TestTheShortCutAgreesWithJSONAfterAnyEdit(t *testing.T) {
	for _, usual := range usualLines(t) {
		for _, text := range misspelt.All(usual) {
			var want line
			wantErr := json.Unmarshal(text, &want)
			got, err := parseLine(text)
			if (err == nil) != (wantErr == nil) || !reflect.DeepEqual(got, want) {
				t.Fatalf("%q: got %+v and %v, want %+v and %v", text, got, err, want, wantErr)
			}
		}
	}
}
