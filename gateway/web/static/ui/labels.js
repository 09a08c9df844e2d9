import { newCanvas } from '../art/canvas.js';

const MAX_LABELS = 512;
const HEIGHT = 18;
const LETTER_HEIGHT = 12;
const FONT = '700 12px system-ui, sans-serif';

/** Outlined text is slow to draw, so each label is painted once. @type {Map<string, HTMLCanvasElement>} */
const labels = new Map();

/** @typedef {{left: number, top: number, width: number}} Box */

/**
 * Draws a line of text over the world, in a `drawOver` hook.
 * @param {CanvasRenderingContext2D} context @param {string} text @param {string} color
 * @param {number} x of its middle @param {number} y of its bottom
 * @param {Box[]} [taken] where labels are already: this one is left out if it would cover any, and otherwise added
 * @returns {boolean} whether it was drawn
 */
export function drawLabel(context, text, color, x, y, taken) {
  const ratio = devicePixelRatio;
  const key = `${ratio} ${color} ${text}`;
  let label = labels.get(key);
  if (!label) {
    if (labels.size >= MAX_LABELS) labels.clear();
    context.font = FONT;
    const painter = newCanvas(Math.ceil((context.measureText(text).width + 6) * ratio), Math.ceil(HEIGHT * ratio));
    painter.scale(ratio, ratio);
    Object.assign(painter, { font: FONT, lineWidth: 3, lineJoin: 'round', strokeStyle: '#1b1526', fillStyle: color });
    painter.strokeText(text, 3, 13);
    painter.fillText(text, 3, 13);
    labels.set(key, (label = painter.canvas));
  }
  const [left, top, width] = [Math.round(x * ratio - label.width / 2) / ratio, Math.round(y * ratio - label.height) / ratio, label.width / ratio];
  if (taken?.some((box) => Math.abs(box.top - top) < LETTER_HEIGHT && box.left < left + width && left < box.left + box.width)) return false;
  taken?.push({ left, top, width });
  context.drawImage(label, left, top, width, label.height / ratio);
  return true;
}
