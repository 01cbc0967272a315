// Names the parts of the map: topics, and on zooming in the words of the titles in each patch.
// A label goes where it covers no dot, with a line back to what it names.

import { topicColour } from "./colours.js";

const CELL = 4;
const LABEL = 255;
const A_STRAY_DOT = 4;
const LETTER_WIDTH = 6.4;
const LABEL_HEIGHT = 15;
const REACHES = [0, 12, 26, 42, 60, 84, 112];
const DIRECTIONS = 16;
const SHORT_LABEL = 21;
const PIXELS_A_LABEL = 8000;
const FINE_FROM_ZOOM = 1.8;
const PATCH = 110;
const TITLES_UP_TO = 25;

// Which cells of the plot hold a dot or a label.
class Room {
  constructor(width, height) {
    [this.columns, this.rows] = [Math.ceil(width / CELL), Math.ceil(height / CELL)];
    this.taken = new Uint8Array(this.columns * this.rows);
  }

  cells(x, y, wide, high) {
    return [x - wide / 2, x + wide / 2, y - high / 2, y + high / 2].map((edge) => Math.floor(edge / CELL));
  }

  // How many cells of dots it would cover. Another label, or the edge, counts as very many.
  covered(...box) {
    const [left, right, top, bottom] = this.cells(...box);
    if (left < 0 || top < 0 || right >= this.columns || bottom >= this.rows) return LABEL;
    let sum = 0;
    for (let row = top; row <= bottom && sum <= A_STRAY_DOT; row++) {
      for (let column = left; column <= right; column++) sum += this.taken[row * this.columns + column];
    }
    return sum;
  }

  take(by, ...box) {
    const [left, right, top, bottom] = this.cells(...box);
    for (let row = Math.max(0, top); row <= bottom; row++) {
      this.taken.fill(by, row * this.columns + Math.max(0, left), row * this.columns + Math.min(this.columns, right + 1));
    }
  }

  // The nearest free place for a label, which it then takes.
  claim({ x, y }, wide, mayCover = 0) {
    for (const reach of REACHES) {
      for (let turn = 0; turn < DIRECTIONS; turn++) {
        const angle = (2 * Math.PI * turn) / DIRECTIONS;
        const place = { x: x + (reach + wide / 2) * Math.sin(angle), y: y - (reach + LABEL_HEIGHT) * Math.cos(angle) };
        if (this.covered(place.x, place.y, wide, LABEL_HEIGHT) <= mayCover) {
          this.take(LABEL, place.x, place.y, wide + 6, LABEL_HEIGHT);
          return place;
        }
      }
    }
    return mayCover ? null : this.claim({ x, y }, wide, A_STRAY_DOT);
  }
}

// The dot nearest to their middle, so that a label's line ends on one.
function middleOf(dots) {
  const [x, y] = ["x", "y"].map((axis) => dots.map((dot) => dot[axis]).sort((a, b) => a - b)[dots.length >> 1]);
  return dots.reduce((best, dot) => (Math.hypot(dot.x - x, dot.y - y) < Math.hypot(best.x - x, best.y - y) ? dot : best));
}

// A topic of which only strays are in view is not named.
function topicLabels(data, dots) {
  const idOf = (place) => data.topic_ids[place];
  const [whole, inView] = [Map.groupBy(data.dots.topic, idOf), Map.groupBy(dots, ({ index }) => idOf(data.dots.topic[index]))];
  return data.topics
    .filter(({ id }) => inView.get(id)?.length >= whole.get(id)?.length / 4)
    .map(({ id, label }) => {
      const { x, y } = middleOf(inView.get(id));
      const [first, second] = label.split(", ");
      return { x, y, id, title: label, text: second && first.length + second.length < SHORT_LABEL + (first.includes(" ") ? 0 : 8) ? `${first}, ${second}` : first };
    });
}

// Two words that stand together in a title are one name. Otherwise the second must be common too.
function wordsAsLabel([[, first], [, second] = []], titles) {
  if (!second) return first[0].word;
  const pairs = [`${first[0].word} ${second[0].word}`, `${second[0].word} ${first[0].word}`];
  const name = pairs.find((pair) => first.some(({ index }) => titles[index].toLowerCase().includes(pair.toLowerCase())));
  return name ?? (second.length > 3 ? `${first[0].word}, ${second[0].word}` : first[0].word);
}

// For each patch, the two words that its titles use most above the others in view.
function wordLabels(data, dots) {
  const stopWords = new Set(data.stop_words);
  const wordsOf = ({ index }) => new Map((data.dots.title[index].replace(/['’]s\b/g, "").match(/\p{L}[\p{L}\p{M}'’-]{2,}/gu) ?? []).map((word) => [word.toLowerCase().replace("’", "'"), word]));
  const tally = (some) => Map.groupBy(some.flatMap((dot) => [...wordsOf(dot)].map(([key, word]) => ({ ...dot, key, word }))), ({ key }) => key);
  const everywhere = tally(dots);
  const said = new Set();
  const patches = Map.groupBy(dots, ({ x, y }) => `${Math.floor(x / PATCH)} ${Math.floor(y / PATCH)}`);
  return [...patches.values()].sort((a, b) => b.length - a.length).flatMap((patch) => {
    const merit = ([key, uses]) => uses.length * Math.log(dots.length / everywhere.get(key).length);
    const best = [...tally(patch)].filter(([key, uses]) => uses.length > (patch.length > 12 ? 2 : 1) && !stopWords.has(key) && !said.has(key)).sort((a, b) => merit(b) - merit(a)).slice(0, 2);
    for (const [key] of best) said.add(key);
    return best.length ? { ...middleOf(best[0][1]), text: wordsAsLabel(best, data.dots.title), query: best[0][0] } : [];
  });
}

const titleLabels = (data, dots) => dots.map((dot) => ({ ...dot, text: data.dots.title[dot.index].replace(/^(.{34}).+/u, "$1…"), post: data.dots.id[dot.index] }));

function labelElements(label, place, wide, onChoose) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: label.text, title: label.title ?? "", onclick: () => onChoose(label) });
  const line = document.createElement("i");
  const edge = { x: Math.max(place.x - wide / 2, Math.min(place.x + wide / 2, label.x)), y: place.y + (Math.sign(label.y - place.y) * LABEL_HEIGHT) / 2 };
  const [across, down] = [edge.x - label.x, edge.y - label.y];
  button.className = label.id ? "topic" : "fine";
  Object.assign(button.style, { left: `${place.x}px`, top: `${place.y}px` });
  Object.assign(line.style, { left: `${label.x}px`, top: `${label.y}px`, width: `${Math.hypot(across, down)}px`, rotate: `${Math.atan2(down, across)}rad` });
  if (label.id) for (const element of [button, line]) element.style.setProperty("--hue", topicColour(label.id));
  return [line, button];
}

export function placeLabels(root, data, { width, height, at: toPixels }, zoom, onChoose) {
  const inView = data.dots.x
    .map((x, index) => ({ index, ...toPixels(x, data.dots.y[index]) }))
    .filter(({ x, y, index }) => x >= 0 && x <= width && y >= 0 && y <= height && (data.dots.match?.[index] ?? true));
  const room = new Room(width, height);
  for (const { x, y } of inView) room.take(1, x, y, 4, 4);
  if (data.centroid) room.take(LABEL, ...Object.values(toPixels(...data.centroid)), 22, 22);
  const topics = topicLabels(data, inView);
  const finer = zoom < FINE_FROM_ZOOM ? [] : (inView.length > TITLES_UP_TO ? wordLabels : titleLabels)(data, inView);
  const most = (width * height) / PIXELS_A_LABEL;
  const elements = [];
  for (const label of finer.length ? [...topics.slice(0, most / 3), ...finer] : topics) {
    const wide = label.text.length * LETTER_WIDTH + 4;
    const place = elements.length < most && room.claim(label, wide);
    if (place) elements.push(labelElements(label, place, wide, onChoose));
  }
  root.querySelector(".labels").replaceChildren(...elements.flat());
}
