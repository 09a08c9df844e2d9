package client_test

import (
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/gateway/wire"
	"github.com/tickhold/tickhold/internal/sessions"
	"github.com/tickhold/tickhold/internal/test/testmessages"
)

type (
	Buy    = testmessages.Buy
	Bought = testmessages.Bought
	Poke   = testmessages.Poke
	Poked  = testmessages.Poked
	Sail   = testmessages.Sail
)

var scriptedMessages = append(sessions.Messages(),
	Buy{}, Bought{}, Poke{}, Poked{}, Sail{}, wire.GuestLogin{}, wire.Resume{}, wire.LoggedIn{},
	wire.SelectCharacter{}, wire.EnterWorld{}, wire.Place{}, wire.ServerChange{}, wire.ServerChangeAuth{})

// scriptStep is a line of sessions.json, which explains the fields.
type scriptStep struct {
	Connect, Call, Client, Server, Result, Owner string
	Request, Await, Reply, Message               string
	Refused, Closed                              string
	Drop, Lost, Repeated, Unknown                bool
	ID, Oldest                                   uint32
	MS                                           int
	Body                                         json.RawMessage
}

// eachScript runs a subtest for each script. Schema steps have their body filled in.
func eachScript(t *testing.T, play func(*testing.T, []scriptStep)) {
	var file struct {
		Schema  json.RawMessage
		Opening []scriptStep
		Scripts []struct {
			Name  string
			Steps []scriptStep
		}
	}
	data, err := os.ReadFile("../wire/testdata/sessions.json")
	must(t, err)
	must(t, json.Unmarshal(data, &file))
	if len(file.Scripts) == 0 {
		t.Fatal("there are no scripts")
	}
	for _, script := range file.Scripts {
		steps := slices.Concat(file.Opening, script.Steps)
		for i := range steps {
			if steps[i].Server == "Schema" {
				steps[i].Body = file.Schema
			}
		}
		t.Run(script.Name, func(t *testing.T) { play(t, steps) })
	}
}

// newMessage returns a pointer to a zero message.
func newMessage(t *testing.T, name string) reflect.Value {
	i := slices.IndexFunc(scriptedMessages, func(m wire.Message) bool { return reflect.TypeOf(m).Name() == name })
	if i < 0 {
		t.Fatalf("no message is called %q", name)
	}
	return reflect.New(reflect.TypeOf(scriptedMessages[i]))
}

func opNamed(t *testing.T, name string) wire.Opcode {
	return newMessage(t, name).Interface().(wire.Message).Spec().Op
}

func messageOf(t *testing.T, name string, body json.RawMessage) wire.Message {
	message := newMessage(t, name)
	decoder := json.NewDecoder(strings.NewReader(string(body)))
	decoder.DisallowUnknownFields()
	must(t, decoder.Decode(message.Interface()))
	return message.Elem().Interface().(wire.Message)
}

func decodeAs(t *testing.T, name string, frame wire.Frame) wire.Message {
	t.Helper()
	if frame.Op != opNamed(t, name) {
		t.Fatalf("got opcode %v with %q, want %s", frame.Op, frame.Body, name)
	}
	message := newMessage(t, name)
	must(t, wire.Decode(frame.Body, message.Interface().(wire.Message)))
	return message.Elem().Interface().(wire.Message)
}

func wantEqual(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %T%+v, want %T%+v", got, got, want, want)
	}
}

// framesOf encodes a message, after its header if that has an id.
func framesOf(t *testing.T, id uint32, header, message wire.Message) (frames []byte) {
	var err error
	if id != 0 {
		frames, err = wire.Append(frames, header)
		must(t, err)
	}
	frames, err = wire.Append(frames, message)
	must(t, err)
	return frames
}

// cutFrame takes the first frame from a stream, if that is whole.
func cutFrame(t *testing.T, stream *[]byte) (frame wire.Frame, whole bool) {
	frame, size, err := wire.CutFrame(*stream, wire.MaxServerFrame)
	must(t, err)
	*stream = (*stream)[size:]
	return frame, size > 0
}
