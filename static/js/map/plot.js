// Draws the map's frame with Plotly: the density, the trail, hovering, zooming and the lasso.

import { css, currentTheme } from "./colours.js";

// Plotly renders links and other markup in any text that it is given.
const asText = (text) => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

function wrapped(title) {
  return (title.match(/\S.{0,48}(?=\s|$)|\S{49}/gu) ?? []).map(asText).join("<br>");
}

function traces(data, { notes }, openId) {
  const theme = currentTheme();
  const { dots, density, trail, centroid } = data;
  const silent = { type: "scatter", hoverinfo: "skip" };
  const open = dots.id.indexOf(openId);
  return [
    // Under a question, the density of all the posts would say nothing about the answer.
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
      // An unseen line, for hovering and clicking. The dots themselves are painted by dots.js.
      mode: "lines",
      line: { width: 0 },
      x: dots.x,
      y: dots.y,
      customdata: dots.id,
      text: dots.title.map((title, dot) => wrapped(title) + (notes[dot] ? `<br><i>${asText(notes[dot])}</i>` : "")),
      hoverinfo: "text",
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

export async function drawFrame(root, data, painted, { openId, region, dragmode }) {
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

// From the map's coordinates to pixels in the plot. `moved` has the ranges during a drag.
export function pixelsOf(plot, moved = {}) {
  const { width, height } = plot.getBoundingClientRect();
  const [[left, right], [bottom, top]] = ["xaxis", "yaxis"].map((axis) => plot.layout[axis].range.map((end, which) => moved[`${axis}.range[${which}]`] ?? end));
  return { width, height, at: (x, y) => ({ x: (width * (x - left)) / (right - left), y: (height * (top - y)) / (top - bottom) }) };
}
