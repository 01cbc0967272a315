// Each dot's colour, and the key that explains the colours.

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
const GOLDEN_ANGLE = 137.508;

const isDark = () => matchMedia("(prefers-color-scheme: dark)").matches;
export const currentTheme = () => THEMES[isDark() ? "dark" : "light"];
export const css = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
const isNumber = (value) => value !== null;

// By id, so that a topic keeps its colour through a refit.
export const topicColour = (id) => `hsl(${Math.round(id * GOLDEN_ANGLE + 70) % 360}, ${[70, 52][id % 2]}%, ${(isDark() ? 52 : 36) + 9 * (id % 3)}%)`;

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

function keyEntry(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

// Only the largest groups have colours of their own. Any other gets one while it is picked out.
function paintGroups({ kind, values, groups }, topicIds, picked) {
  const theme = currentTheme();
  const sides = [css("--wing-0"), css("--wing-1"), css("--wing-2"), theme.muted];
  const named = kind === "groups" ? groups.slice(0, -1) : groups;
  const colours = groups.map((name, group) => {
    if (kind === "topics") return topicColour(topicIds[group]);
    if (kind === "sides") return sides[group];
    return (group < named.length && theme.groups[group]) || (name === picked ? css("--accent") : theme.muted);
  });
  const entry = (name, group) => {
    const button = keyEntry("button", swatch(colours[group]), name.length > 40 ? `${name.slice(0, 39)}…` : name);
    return Object.assign(button, { type: "button", className: "quiet", value: name, ariaPressed: name === picked });
  };
  const entries = named.map((name, group) => (group < theme.groups.length || name === picked) && entry(name, group));
  const hasRest = kind === "groups" && values.some((group) => colours[group] === theme.muted);
  return {
    colours: values.map((group) => colours[group]),
    notes: values.map((group) => named[group]),
    key: kind === "topics" ? ["Coloured by topic"] : [...entries, hasRest && keyEntry("span", swatch(theme.muted), "other")].filter(Boolean),
    groups: named,
  };
}

// Each dot's colour and what it stands for, the key, and the groups that can be picked out.
export function paint({ dots, colourings, topic_ids }, picked) {
  if (colourings[0]?.groups.length) return paintGroups(colourings[0], topic_ids, picked);
  const theme = currentTheme();
  const { kind, values } = colourings[0] ?? { kind: "score", values: dots.score };
  const format = {
    score: (value) => `distance ${value.toFixed(2)}`,
    dates: (value) => new Date(1000 * value).toISOString().slice(0, 10),
    scale: (value) => value.toLocaleString(),
  }[kind];
  const known = values.filter(isNumber).sort((a, b) => a - b);
  const [low, high] = kind === "score" ? ["near your reading", "far from it"] : [known[0], known.at(-1)].map((v) => format(v ?? 0));
  return {
    colours: ranks(values).map((share) => (share === null ? theme.muted : onRamp(theme.ramp, share))),
    notes: values.map((value) => (value === null ? "" : format(value))),
    key: known.length ? [keyEntry("span", low, swatch(`linear-gradient(to right, ${theme.ramp})`, "ramp"), high)] : [],
    groups: [],
  };
}
