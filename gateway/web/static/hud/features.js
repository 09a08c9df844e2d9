// The features of the HUD. One line switches one on.
//
// A feature is a module whose default export is called once, with the Hud from
// ui/hud.js. It brings its own style sheet with useStyle(import.meta.url), and
// forgets a character's state when hud.game emits `leave`. Features that share
// an edge of the screen, or the toolbar, appear in this order.

/** @type {Promise<{default: (hud: import('../ui/hud.js').Hud) => void}>[]} */
export const features = [
  import('./name-tags.js'),
  import('./player-frame.js'),
  import('./combat.js'),
  import('./minimap.js'),
  import('./link-status.js'),
  import('./zone-banner.js'),
  import('./levels.js'),
  import('./quests.js'),
  import('./player-menu.js'),
  import('./chat.js'),
  import('./social.js'),
  import('./talk.js'),
  import('./vendor.js'),
  import('./loot.js'),
  import('./bag.js'),
  import('./equipment.js'),
  import('./mail.js'),
  import('./market.js'),
  import('./help.js'),
  import('./menu.js'),
];
