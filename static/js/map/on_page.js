// Keeps the main page's map in step with the reader. Plotly loads only once the map is unfolded.

import { failureNote } from "../messages.js";
import { request } from "../requests.js";
import { Explorer } from "./explorer.js";

const LAYOUT_POLL_MS = 1500;
const box = document.getElementById("map-box");
const root = document.getElementById("map");
const failure = document.getElementById("map-failure");
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
let plotly, poll;
export let explorer;

function loadPlotly() {
  plotly ??= new Promise((onload, onerror) => document.head.append(make("script", { src: root.dataset.plotly, onload, onerror }))).catch(() => {
    plotly = null;
    throw new Error("Its script did not load.");
  });
  return plotly;
}

function address(path, { outlet, ...others }, more = {}) {
  const given = [...Object.entries(others).filter(([, value]) => value), ...outlet.map((name) => ["outlet", name])];
  // Before a first visit, the map is coloured by topic though the reader's choice is distance.
  const colour = others.picked ? { colour: document.getElementById("colour").value } : {};
  return `${root.dataset.address}${path}?${new URLSearchParams([...given, ...Object.entries({ ...colour, ...more })])}`;
}

const getJson = async (...parts) => (await request(address(...parts))).json();

function inReadForm(field) {
  field.setAttribute("form", "read");
  return field;
}

const server = {
  async draw(question) {
    const include = [...document.querySelectorAll("[data-post]")].map((element) => element.dataset.post);
    return (await Promise.all([getJson("", question, { include }), loadPlotly()]))[0];
  },
  list: (question, cursor) => getJson("/posts", question, { cursor }),
  links: (question) => [
    ...(question.topic ? [["About this topic", { href: `${root.dataset.topics}/${question.topic}` }]] : []),
    ["Export CSV", { href: address("/posts", question, { format: "csv" }) }],
  ],
  opener: ({ id, title }) => [
    inReadForm(make("input", { type: "hidden", name: "among", value: id })),
    inReadForm(make("button", { className: "opener", name: "post_id", value: id, textContent: title })),
  ],
  open(postId) {
    const form = document.getElementById("read");
    form.requestSubmit(form.appendChild(make("button", { name: "post_id", value: postId })));
  },
  openId: () => Number(document.querySelector("article.post")?.dataset.post),
  onDrawn({ pending }) {
    failure.replaceChildren();
    clearTimeout(poll);
    if (pending) poll = setTimeout(refreshMap, LAYOUT_POLL_MS);
  },
  onFailure: (error) => failure.replaceChildren(failureNote(`The map could not be drawn. ${error.message}`, refreshMap)),
};

export function refreshMap() {
  if (box?.open) explorer.refresh();
}

export function startMap() {
  if (!box) return;
  explorer = new Explorer(root, server);
  box.addEventListener("toggle", refreshMap);
  box.open = matchMedia("(min-width: 56.01rem)").matches || explorer.isAsked;
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", refreshMap);

  // A lasso means nothing on other axes, nor a group under another colouring.
  document.addEventListener("submit", ({ target }) => {
    if (target.id === "map-controls") Object.assign(explorer.question, { picked: "", region: null });
    if (target.id === "lens-choice") Object.assign(explorer.question, { picked: "", region: null, topic: "" });
  });

  // A list of suggestions shows only what matches the field, so an axis's name makes way for it.
  box.addEventListener("focusin", ({ target }) => {
    if (target.list && target.value.includes("↔")) target.value = "";
  });
  box.addEventListener("focusout", ({ target }) => {
    if (target.list && !target.value) target.value = target.defaultValue;
  });
}
