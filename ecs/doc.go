// Package ecs is the map: one arche world with an inbox, timers and events,
// ticking in a fixed order. It has no game rules. Those are registered on
// [Rules] at start-up, and the built-in ones use the same calls as a game's.
//
// To add
//   - state on entities: [NewComponent], then [Component.Replicate] and [SaveComponent]
//   - other state: [NewState] for a map, [NewSection] for a character
//   - work in each tick: [Rules.System], with [Component.Each]
//   - a message from clients: [Handle]; to clients: [Rules.Sends], [NewSender] and [NewSignal]
//   - work for later: [NewTimer]; for other rules: [NewEvent] and [NewHook]; off the tick: [NewJob]
//   - a message from the realm: [Receive]; a parcel: [Rules.OnParcel]
//   - a rule on who sees whom: [Component.Hides]
//
// One goroutine at a time runs a map, so rules need no locks. Many maps run at
// once, so rules keep what changes in the map and never in their own variables.
// Keep an [Entity], never a pointer to a component or a [Player].
package ecs
