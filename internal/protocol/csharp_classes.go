package protocol

import (
	"slices"
	"strings"

	"github.com/tickhold/tickhold/internal/packed"
)

// calls writes an extension of Client for each message to the server, with a parameter for each field.
func (p *csharpPrinter) calls(class string) {
	p.doc("A call for each message to the server. That of a request returns its reply.")
	p.block("public static class "+class, func() {
		taken := memberNames(class)
		for _, s := range p.declared {
			// The client itself keeps the connection and its state, so it alone sends those messages.
			clientsOwn := slices.Contains([]string{WirePackage, Module + "/gateway/requestapi", Module + "/gateway/datagramapi"}, s.Package)
			if m := p.d.messageOf(s); m != nil && m.Direction == toServer && !m.Custom && !clientsOwn {
				p.call(m, taken)
			}
		}
	})
	p.line("")
}

func (p *csharpPrinter) call(m *Message, taken symbols) {
	name := p.names[m.Symbol]
	parameters, used := "this "+runtime+"Client client", map[string]bool{"client": true, "cancellation": true}
	var members []string
	for i, member := range csharpFields(m.Struct, name) {
		parameter := csharpParameter(member, used)
		parameters += ", " + p.name(valueType(m.Fields[i])) + " " + parameter
		if !slices.ContainsFunc(m.Fields[i:], func(later Field) bool { return !later.Optional }) {
			parameters += " = default!"
		}
		members = append(members, member+" = "+parameter)
	}
	message := "new " + name + " { " + strings.Join(members, ", ") + " }"
	p.doc(m.Doc)
	reply := p.d.ReplyTo(m)
	if reply == nil {
		p.line("public static bool %s(%s) =>", taken.take("Send"+name), parameters)
		p.line("    client.Send(%s);", message)
		return
	}
	p.line("public static global::System.Threading.Tasks.Task<%s> %s(%s, global::System.Threading.CancellationToken cancellation = default) =>",
		p.names[reply.Symbol], taken.take(name+"Async"), parameters)
	p.line("    client.RequestAsync(%s, cancellation);", message)
}

func (p *csharpPrinter) codes(class, doc string, codes []Code) {
	p.doc(doc)
	p.block("public static class "+class, func() {
		taken := memberNames(class)
		taken["MayRetry"] = true
		var retried []string
		for _, code := range codes {
			name := taken.take(code.Code, code.Code+" code")
			p.doc(code.Reason)
			p.line("public const string %s = %s;", name, csharpString(code.Code))
			if code.Retry {
				retried = append(retried, name)
			}
		}
		p.doc("Whether a client may, after a pause, do the same again.")
		p.line("public static bool MayRetry(string code) => code is %s;", strings.Join(retried, " or "))
	})
	p.line("")
}

func (p *csharpPrinter) shapes(header string) {
	p.block(header, func() {
		p.doc("For ClientOptions.Types: the client compares them with the server's at each login.")
		p.line("public static §TypeShape[] All => new §TypeShape[]")
		p.line("{")
		for _, s := range p.declared {
			for _, kind := range p.d.partKinds(s) {
				p.line("    new §TypeShape(§TypeKind.%s, %s, 0, \"\"%s),", kind, csharpString(s.Name), p.shapeArguments(s))
			}
			if m := p.d.messageOf(s); m != nil {
				p.messageShape(m)
			}
		}
		p.line("};")
	})
}

func (p *csharpPrinter) messageShape(m *Message) {
	kind, reply := "JsonMessage", ""
	if m.Encoding == encodingPacked {
		kind = "PackedMessage"
	}
	if m.Reply != nil && p.game {
		reply = *m.Reply
	}
	p.line("    new §TypeShape(§TypeKind.%s, %s, 0x%04X, %s%s),", kind, csharpString(m.Name), m.Opcode, csharpString(reply), p.shapeArguments(m.Struct))
}

// shapeArguments has nothing for built-in JSON, which the protocol's version keeps compatible.
func (p *csharpPrinter) shapeArguments(s *Struct) (arguments string) {
	var lines []string
	if s.Encoding == encodingPacked {
		layout, _ := packed.LayoutOf(s.Source) // Describe has checked it
		lines = packedShape("", layout.Fields)
	} else if p.game {
		lines = jsonShape(s.Source)
	}
	for _, line := range lines {
		arguments += ", " + csharpString(line)
	}
	return arguments
}
