import { newCanvas } from '../art/canvas.js';

const MAX_LABELS = 512;
const HEIGHT = 18;
const FONT = '700 12px system-ui, sans-serif';

/** Outlined text is slow to draw, so each label is painted once. @type {Map<string, HTMLCanvasElement>} */
const labels = new Map();

/**
 * Draws a line of text over the world, in a `drawOver` hook.
 * @param {CanvasRenderingContext2D} context @param {string} text @param {string} color
 * @param {number} x of its middle @param {number} y of its bottom
 */
export function drawLabel(context, text, color, x, y) {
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
  const [left, top] = [Math.round(x * ratio - label.width / 2), Math.round(y * ratio - label.height)];
  context.drawImage(label, left / ratio, top / ratio, label.width / ratio, label.height / ratio);
}
