// Draws the map's dots with Plotly.

import { css, currentTheme } from "./colours.js";

const UNLIT = 0.1;

// Plotly renders links and other markup in any text that it is given.
const asText = (text) => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

function wrapped(title) {
  return (title.match(/\S.{0,48}(?=\s|$)|\S{49}/gu) ?? []).map(asText).join("<br>");
}

function traces(data, { colours, notes }, openId) {
  const theme = currentTheme();
  const { dots, density, trail, centroid } = data;
  const base = Math.max(5.5, Math.min(11, 170 / Math.sqrt(dots.id.length)));
  const busiest = Math.max(1, dots.comments.toSorted((a, b) => a - b)[Math.floor(0.99 * dots.id.length)] ?? 0);
  const scale = dots.comments.filter(Boolean).length > dots.id.length / 2 ? 0.5 : 1;
  const silent = { type: "scatter", hoverinfo: "skip" };
  const open = dots.id.indexOf(openId);
  return [
    // Plotly is slow at contours and at sizes that differ, so they are left out where they say nothing.
    density && !dots.match && {
      ...density,
      type: "contour",
      hoverinfo: "skip",
      showscale: false,
      line: { width: 0 },
      contours: { start: 0.04, end: 1, size: 0.12 },
      colorscale: [[0, `rgba(${theme.density}, 0)`], [1, `rgba(${theme.density}, 0.12)`]],
    },
    {
      type: "scatter",
      name: "posts",
      mode: "markers",
      x: dots.x,
      y: dots.y,
      customdata: dots.id,
      text: dots.title.map((title, dot) => wrapped(title) + (notes[dot] ? `<br><i>${asText(notes[dot])}</i>` : "")),
      hoverinfo: "text",
      marker: {
        size: dots.comments.some(Boolean) ? dots.comments.map((count) => base * (scale + 1.6 * Math.min(1.3, count / busiest) ** 0.7)) : base,
        color: colours.map((colour, dot) => (dots.visited[dot] && !data.colourings.length ? theme.reader : colour)),
        opacity: dots.match?.map((isLit) => (isLit ? 0.95 : UNLIT)) ?? 0.85,
        line: { width: 0 },
      },
    },
    { ...silent, ...trail, name: "trail", mode: "lines+markers", line: { color: theme.reader, width: 1.5 }, marker: { size: 7 }, opacity: 0.85 },
    open >= 0 && { ...silent, x: [dots.x[open]], y: [dots.y[open]], mode: "markers", marker: { symbol: "circle-open", size: 20, color: css("--ink"), line: { width: 2 } } },
    centroid && {
      ...silent,
      name: "centroid",
      x: [centroid[0]],
      y: [centroid[1]],
      mode: "markers",
      marker: { symbol: "star", size: 22, color: theme.reader, line: { color: css("--surface"), width: 2 } },
    },
  ].filter(Boolean);
}

function extent(values) {
  const low = values.reduce((a, b) => Math.min(a, b), Infinity);
  const high = values.reduce((a, b) => Math.max(a, b), -Infinity);
  return values.length ? [low, high] : [0, 0];
}

function withMargins([low, high]) {
  const margin = 0.06 * (high - low || 1);
  return [low - margin, high + margin];
}

function nameEnds(root, [x, y]) {
  const words = (axis, end, other) => {
    if (!axis) return "";
    return axis[end].length ? axis[end].slice(0, 4).join(" · ") : `less ${axis[other].slice(0, 3).join(", ")}`;
  };
  const ends = { left: words(x, "low", "high"), right: words(x, "high", "low"), bottom: words(y, "low", "high"), top: words(y, "high", "low") };
  for (const [place, text] of Object.entries(ends)) root.querySelector(`.end.${place}`).textContent = text;
}

function outline(region) {
  const corners = region.map((value, place) => (place % 2 ? `,${value}` : `L${value}`)).join("");
  return { type: "path", path: `M${corners.slice(1)}Z`, line: { color: css("--accent"), width: 1.5, dash: "dot" } };
}

let frame = {};
let drawings = 0;

// A filter or a search moves no dot, so the frame only ever grows until the axes change.
function ranges(data) {
  const way = JSON.stringify([data.lens, data.view, data.axes]);
  const kept = frame.way === way ? frame : { x: [], y: [] };
  const [x, y] = ["x", "y"].map((axis) => extent([...kept[axis], ...data.dots[axis], ...data.trail[axis]]));
  frame = { way, x, y };
  return frame;
}

export async function drawDots(root, data, painted, { openId, region, dragmode }) {
  nameEnds(root, data.axes);
  const { way, x, y } = ranges(data);
  const axis = (ends) => ({ range: withMargins(ends), showgrid: false, showticklabels: false, zeroline: data.view === "axes", zerolinecolor: css("--rule") });
  const layout = {
    xaxis: axis(x),
    yaxis: axis(y),
    dragmode,
    shapes: region ? [outline(region)] : [],
    // The reader's zoom survives a visit, but not a change of axes. Plotly's own selection never does.
    uirevision: way,
    selectionrevision: ++drawings,
    selections: [],
    margin: { l: 0, r: 0, t: 0, b: 0 },
    showlegend: false,
    hovermode: "closest",
    hoverlabel: { align: "left", bgcolor: css("--surface"), bordercolor: css("--rule"), font: { color: css("--ink") } },
    font: { family: getComputedStyle(root).fontFamily },
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
  };
  const config = { responsive: true, displayModeBar: false, showTips: false, doubleClick: false };
  await Plotly.react(root.querySelector(".plot"), traces(data, painted, openId), layout, config);
}

export function showWhole(plot) {
  return Plotly.relayout(plot, { "xaxis.range": withMargins(frame.x), "yaxis.range": withMargins(frame.y) });
}

// How many times closer than the whole map the view is.
export function zoomOf({ layout }) {
  const length = ([low, high]) => high - low;
  return Math.sqrt((length(withMargins(frame.x)) * length(withMargins(frame.y))) / (length(layout.xaxis.range) * length(layout.yaxis.range)));
}
