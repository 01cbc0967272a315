// Paints the dots on a canvas, in a few milliseconds. As Plotly's own markers, they took over 100.

import { currentTheme } from "./colours.js";

const UNLIT = 0.1;

function diameters({ comments }) {
  const base = Math.max(5.5, Math.min(11, 170 / Math.sqrt(comments.length)));
  const busiest = Math.max(1, comments.toSorted((a, b) => a - b)[Math.floor(0.99 * comments.length)] ?? 0);
  const least = comments.filter(Boolean).length > comments.length / 2 ? 0.5 : 1;
  return comments.map((count) => base * (least + 1.6 * Math.min(1.3, count / busiest) ** 0.7));
}

export function paintDots(canvas, { dots, colourings }, colours, { width, height, at }) {
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const [brush, sizes, { reader }] = [canvas.getContext("2d"), diameters(dots), currentTheme()];
  brush.scale(devicePixelRatio, devicePixelRatio);
  // Those that are lit go on top.
  for (const isLit of [false, true]) {
    brush.globalAlpha = isLit ? 0.88 : UNLIT;
    dots.id.forEach((_, dot) => {
      if ((dots.match?.[dot] ?? true) !== isLit) return;
      const { x, y } = at(dots.x[dot], dots.y[dot]);
      brush.fillStyle = dots.visited[dot] && !colourings.length ? reader : colours[dot];
      brush.beginPath();
      brush.arc(x, y, sizes[dot] / 2, 0, 2 * Math.PI);
      brush.fill();
    });
  }
}
