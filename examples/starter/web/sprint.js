import { button, el, useStyle } from './ui/dom.js';

await useStyle(import.meta.url);

/** Shows stamina on a button that sprints. @param {import('./ui/hud.js').Hud} hud */
export default function sprint(hud) {
  const ask = () => hud.connection.send('Sprint', {});
  const bar = el('progress', { 'aria-label': 'Stamina' });
  hud.add('top-left', button('Sprint', ask, { id: 'sprint' })).append(el('kbd', {}, 'Z'), bar);
  hud.key('z', ask);
  hud.view.on('Stamina', (_entity, stamina) => {
    bar.max = hud.game.catalog.stamina;
    bar.value = stamina?.points ?? 0;
  });
}
