// Draws the map's data with Plotly. It imports nothing, so the standalone page can inline it.

const THEMES = {
  light: {
    ramp: ["#cfdbe3", "#8fb5d1", "#7486c4", "#7a48a5", "#6b0f5c"],
    groups: ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#6a51a3", "#8c8a1f", "#7a4b2a"],
    muted: "#c5c3ca",
    density: "111, 99, 210",
    reader: "#e07b00",
  },
  dark: {
    ramp: ["#3f3d63", "#38659b", "#2a9a9a", "#6ccb68", "#f5e642"],
    groups: ["#56b4e9", "#e69f00", "#2bc497", "#e294c0", "#4a7fe0", "#f0703a", "#a893ee", "#dcd65a", "#b58a68"],
    muted: "#55545f",
    density: "150, 140, 240",
    reader: "#ff9a3d",
  },
};
const LABEL_WIDTH_PER_LETTER = 6.3;
const LABEL_HEIGHT = 22;
const LABEL_LIFT = 16;

const css = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
const isNumber = (value) => value !== null;

// Plotly renders links and other markup in any text that it is given.
const asText = (text) => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

function wrapped(title) {
  return (title.match(/\S.{0,48}(?=\s|$)|\S{49}/gu) ?? []).map(asText).join("<br>");
}

// Scores bunch near the top, so colours follow their rank and not their size.
function ranks(values) {
  const sorted = values.filter(isNumber).sort((a, b) => a - b);
  const places = new Map(sorted.map((value, place) => [value, place / Math.max(1, sorted.length - 1)]));
  return values.map((value) => places.get(value) ?? null);
}

function onRamp(ramp, share) {
  const place = share * (ramp.length - 1);
  const step = Math.min(ramp.length - 2, Math.floor(place));
  const channel = (hex, index) => parseInt(hex.slice(1 + 2 * index, 3 + 2 * index), 16);
  const mixed = [0, 1, 2].map((index) => {
    const [from, to] = [ramp[step], ramp[step + 1]].map((hex) => channel(hex, index));
    return Math.round(from + (to - from) * (place - step));
  });
  return `rgb(${mixed})`;
}

function swatch(background, className = "") {
  const element = Object.assign(document.createElement("i"), { className });
  element.style.background = background;
  return element;
}

function span(...children) {
  const element = document.createElement("span");
  element.append(...children);
  return element;
}

// Each dot's colour and what it stands for, and the key that explains them.
function paint({ dots, colourings }, theme) {
  const { kind, values, groups } = colourings[0] ?? { kind: "score", values: dots.score };
  if (groups?.length) {
    const sides = [css("--wing-0"), css("--wing-1"), css("--wing-2"), theme.muted];
    const isRest = (group) => kind === "groups" && group === groups.length - 1;
    const colourOf = (group) =>
      kind === "sides" ? sides[group] : isRest(group) ? theme.muted : theme.groups[group % theme.groups.length];
    const entries = groups.map((name, group) => values.includes(group) && span(swatch(colourOf(group)), name));
    return {
      colours: values.map(colourOf),
      notes: values.map((group) => groups[group]),
      key: kind === "topics" ? ["Coloured by topic"] : entries.filter(Boolean),
    };
  }
  const format = {
    score: (value) => `distance ${value.toFixed(2)}`,
    dates: (value) => new Date(1000 * value).toISOString().slice(0, 10),
    scale: (value) => value.toLocaleString(),
  }[kind];
  const known = values.filter(isNumber).sort((a, b) => a - b);
  const [low, high] = kind === "score" ? ["near you", "far from you"] : [known[0], known.at(-1)].map((v) => format(v ?? 0));
  return {
    colours: ranks(values).map((share) => (share === null ? theme.muted : onRamp(theme.ramp, share))),
    notes: values.map((value) => (value === null ? "" : format(value))),
    key: known.length ? [span(low, swatch(`linear-gradient(to right, ${theme.ramp})`, "ramp"), high)] : [],
  };
}

function traces(data, { colours, notes }, theme, openId) {
  const { dots, density, trail, centroid } = data;
  const base = Math.max(5.5, Math.min(11, 170 / Math.sqrt(dots.id.length)));
  const busiest = Math.max(1, dots.comments.toSorted((a, b) => a - b)[Math.floor(0.99 * dots.id.length)] ?? 0);
  const scale = dots.comments.filter(Boolean).length > dots.id.length / 2 ? 0.5 : 1;
  const silent = { type: "scatter", hoverinfo: "skip" };
  const open = dots.id.indexOf(openId);
  return [
    density && {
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
        size: dots.comments.map((count) => base * (scale + 1.6 * Math.min(1.3, count / busiest) ** 0.7)),
        color: colours.map((colour, dot) => (dots.visited[dot] && !data.colourings.length ? theme.reader : colour)),
        opacity: 0.85,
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
  const margin = 0.06 * (high - low || 1);
  return [low - margin, high + margin];
}

// Labels come most telling first. One that would cover another, or the reader, is left out.
function labels({ topics, centroid }, ranges, { width, height }) {
  const pixel = (value, [low, high], size) => ((value - low) / (high - low)) * size;
  const boxAt = (x, y, wide) => ({ x: pixel(x, ranges.x, width), y: pixel(y, ranges.y, height), wide });
  const taken = centroid ? [boxAt(...centroid, 24)] : [];
  return topics.flatMap(({ label, x, y }) => {
    const text = width < 500 ? label.split(", ").slice(0, 2).join(", ") : label;
    const box = boxAt(x, y, text.length * LABEL_WIDTH_PER_LETTER + 14);
    const xshift = Math.min(Math.max(box.x, box.wide / 2), width - box.wide / 2) - box.x;
    box.x += xshift;
    box.y += LABEL_LIFT;
    const touches = (other) => Math.abs(other.x - box.x) < (other.wide + box.wide) / 2 && Math.abs(other.y - box.y) < LABEL_HEIGHT;
    if (taken.some(touches)) return [];
    taken.push(box);
    const font = { size: 11.5, color: css("--ink"), weight: 500 };
    return { x, y, xshift, yshift: LABEL_LIFT, text: asText(text), showarrow: false, font, bgcolor: `${css("--surface")}c4`, borderpad: 1 };
  });
}

function nameEnds(root, [x, y]) {
  const words = (axis, end, other) => {
    if (!axis) return "";
    return axis[end].length ? axis[end].slice(0, 4).join(" · ") : `less ${axis[other].slice(0, 3).join(", ")}`;
  };
  const ends = { left: words(x, "low", "high"), right: words(x, "high", "low"), bottom: words(y, "low", "high"), top: words(y, "high", "low") };
  for (const [place, text] of Object.entries(ends)) root.querySelector(`.end.${place}`).textContent = text;
}

function caption({ dots, total, centroid, pending }) {
  if (pending) return "Laying out the topics. This takes a few seconds…";
  const count = dots.id.length < total ? `${dots.id.length.toLocaleString()} of ` : "";
  const size = dots.comments.some(Boolean) ? " · larger dots have more comments" : "";
  return `${count}${total.toLocaleString()} posts${size}${centroid ? " · ★ you" : ""}`;
}

export async function drawMap(root, data, { onPick, openId }) {
  const theme = THEMES[matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"];
  const plot = root.querySelector(".plot");
  const painted = paint(data, theme);
  root.classList.add("drawn");
  nameEnds(root, data.axes);
  root.querySelector(".legend").replaceChildren(...painted.key);
  root.querySelector(".caption").textContent = caption(data);

  const ranges = { x: extent([...data.dots.x, ...data.trail.x]), y: extent([...data.dots.y, ...data.trail.y]) };
  const axis = (range) => ({ range, showgrid: false, showticklabels: false, zeroline: data.view === "axes", zerolinecolor: css("--rule") });
  const layout = {
    xaxis: axis(ranges.x),
    yaxis: axis(ranges.y),
    annotations: labels(data, ranges, plot.getBoundingClientRect()),
    // The reader's zoom survives a visit, but not a change of axes.
    uirevision: JSON.stringify([data.lens, data.view, data.axes]),
    margin: { l: 0, r: 0, t: 0, b: 0 },
    showlegend: false,
    hovermode: "closest",
    hoverlabel: { align: "left", bgcolor: css("--surface"), bordercolor: css("--rule"), font: { color: css("--ink") } },
    font: { family: getComputedStyle(root).fontFamily },
    modebar: { bgcolor: "transparent", color: css("--soft"), activecolor: css("--accent") },
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
  };
  const config = { responsive: true, displaylogo: false, showSendToCloud: false, showTips: false, modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]] };
  const isFirst = !plot.data;
  await Plotly.react(plot, traces(data, painted, theme, openId), layout, config);
  if (isFirst) {
    plot.on("plotly_click", ({ points }) => onPick(points[0].customdata));
    plot.on("plotly_hover", () => plot.classList.add("over-dot"));
    plot.on("plotly_unhover", () => plot.classList.remove("over-dot"));
  }
}
