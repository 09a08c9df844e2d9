import { drawLabel } from './ui/labels.js';

const POINTER_UNITS = 2;

/**
 * Draws each beacon, and an arrow beside the runner towards each unlit one that is off the screen.
 * @param {CanvasRenderingContext2D} context @param {import('./game/game.js').Game} game
 * @param {number} lit a bit for each hill @param {number} time
 */
export function drawBeacons(context, { camera, catalog, me }, lit, time) {
  const unit = camera.unit / camera.ratio;
  /** Draws in units around a point of the world. @param {{x: number, y: number}} point @param {() => void} draw */
  const at = (point, draw) => {
    const { x, y } = camera.toScreen(point);
    context.save();
    context.transform(unit, 0, 0, unit, x, y);
    draw();
    context.restore();
  };
  /** @param {string} color @param {...[number, number]} corners */
  const shape = (color, ...corners) => {
    context.fillStyle = color;
    context.beginPath();
    for (const [x, y] of corners) context.lineTo(x, y);
    context.fill();
  };
  catalog.hills.forEach((hill, i) => {
    const burning = lit & (1 << i);
    const sway = Math.sin(time / 110 + i) / 8;
    at(hill, () => {
      shape('#565b70', [-0.6, 0.4], [-0.35, -0.3], [0.35, -0.3], [0.6, 0.4]);
      shape('#5a3a22', [-0.5, -0.6], [0.5, -0.6], [0.35, -0.3], [-0.35, -0.3]);
      if (!burning) return;
      shape('#f0642c', [-0.45, -0.6], [-0.4, -1.1], [sway, -1.8], [0.4, -1.1], [0.45, -0.6]);
      shape('#ffd95c', [-0.25, -0.6], [-sway, -1.3], [0.25, -0.6]);
    });
    const { x, y } = camera.toScreen(hill);
    drawLabel(context, hill.name, '#ffe9a0', x, y + unit);
    if (burning || (x > 0 && y > 0 && x < innerWidth && y < innerHeight)) return;
    at(me, () => {
      context.rotate(Math.atan2(hill.y - me.y, hill.x - me.x));
      shape('#ffe9a0', [POINTER_UNITS, -0.16], [POINTER_UNITS + 0.4, 0], [POINTER_UNITS, 0.16]);
    });
  });
}
