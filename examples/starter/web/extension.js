import sprint from './sprint.js';

/** Adds this game's parts to the browser client. @param {import('./ui/hud.js').Hud} hud */
export default function extend(hud) {
  sprint(hud);
}
