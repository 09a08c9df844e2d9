package admin

// Commands lists every command, in the order that help shows them.
var Commands = []Declared{
	// Looking.
	Whoami,

	// Players.

	// Value.

	// Maps and nodes.

	// Config and backups.

	// Tokens.
	Tokens,
	TokenAdd,
	TokenRemove,
}
