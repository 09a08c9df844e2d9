import { el } from '../../ui/dom.js';
import { playerName } from '../player-menu.js';
import { withLinks } from './links.js';

const MAX_LINES = 200;
// A reader who has scrolled further up than this is left there.
const FOLLOW_PIXELS = 24;

/** Names a channel. @param {{channel: string, to?: string}} line */
export function tagOf({ channel, to }) {
  if (channel === 'named') return `#${to}`;
  return channel === 'whisper' ? `To ${to}` : channel[0].toUpperCase() + channel.slice(1);
}

/** The lines in the chat box. @param {import('../../ui/hud.js').Hud} hud */
export function chatLog(hud) {
  const element = el('div', { id: 'chat-log', role: 'log' });
  const toEnd = () => void (element.scrollTop = element.scrollHeight);
  let scrolling = false;

  /** @param {HTMLElement} row */
  function append(row) {
    // Once a frame, so that a crowd's lines cost one layout.
    if (!scrolling && element.scrollHeight - element.scrollTop - element.clientHeight < FOLLOW_PIXELS) {
      scrolling = true;
      requestAnimationFrame(() => {
        scrolling = false;
        toEnd();
      });
    }
    element.append(row);
    if (element.children.length > MAX_LINES) element.firstElementChild?.remove();
  }

  /** @param {string} text @param {'system' | 'problem' | 'help'} [kind] */
  const note = (text, kind = 'system') => append(el('p', { class: `chat-note chat-${kind}` }, text));

  /** Every player's line starts with a badge and a name, which no text can imitate. @param {import('../../protocol/messages.js').ChatLine} line @param {boolean} own */
  function line(line, own) {
    if (!line.from) return note(line.text);
    const whisper = line.channel === 'whisper';
    append(el('p', { class: `chat-${line.channel}` },
      el('span', { class: 'chat-tag' }, whisper ? (own ? 'To' : 'From') : tagOf(line)),
      playerName((whisper && own && line.to) || line.from), ': ',
      el('bdi', {}, withLinks(hud, line))));
  }

  return { element, toEnd, note, line };
}
