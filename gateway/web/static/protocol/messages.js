// The realm's messages.

/** @typedef {{protocol: number, realm: string, server: string, guests: boolean, passwords: boolean}} Welcome */
/** @typedef {{account: string, name: string, resume_token: string, grace_ms: number, resumed: boolean, in_world: boolean}} LoggedIn */
/** @typedef {{id: string, name: string, faction: string, world: string, visuals: number[], level?: number}} Character */
/** @typedef {{characters: Character[], max: number}} CharacterList */
/** @typedef {{character: string, server: string, world: string, label: string, copy: number, scene: string, snapshot_ms: number}} EnterWorld */
/** @typedef {{request: number, code: string, reason: string}} Refused */

export const OP = {
  Hello: 0x0001,
  Welcome: 0x0002,
  Ping: 0x0003,
  Pong: 0x0004,
  Probe: 0x0005,
  Closed: 0x0006,
  Refused: 0x0007,
  AssetRequest: 0x0008,
  Asset: 0x0009,
  Schema: 0x000a,
  GuestLogin: 0x0010,
  PasswordLogin: 0x0011,
  Register: 0x0012,
  Resume: 0x0013,
  LoggedIn: 0x0014,
  AddPassword: 0x0015,
  PasswordAdded: 0x0016,
  Quit: 0x0017,
  ListCharacters: 0x0020,
  CharacterList: 0x0021,
  CreateCharacter: 0x0022,
  CharacterCreated: 0x0023,
  DeleteCharacter: 0x0024,
  CharacterDeleted: 0x0025,
  SelectCharacter: 0x0026,
  EnterWorld: 0x0030,
  Move: 0x0031,
  Place: 0x0032,
  Snapshot: 0x0033,
  Warp: 0x0034,
  LogoutRequest: 0x0035,
  LogoutCountdown: 0x0036,
  LogoutCancel: 0x0037,
  LogoutReady: 0x0038,
  LogoutConfirm: 0x0039,
  WorldReady: 0x00f2,
  WorldLogout: 0x0594,
  ZoneChange: 0x063a,
};
