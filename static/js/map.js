// Keeps the main page's map in step with the reader. Plotly loads only once the map is unfolded.

import { failureNote } from "./messages.js";
import { drawMap } from "./plot.js";
import { request } from "./requests.js";

const LAYOUT_POLL_MS = 1500;
const box = document.getElementById("map-box");
const root = document.getElementById("map");
const failure = document.getElementById("map-failure");
let plotly;
let latest = 0;

function loadPlotly() {
  plotly ??= new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: root.dataset.plotly, onload, onerror }));
  }).catch(() => {
    plotly = null;
    throw new Error("Its script did not load.");
  });
  return plotly;
}

function read(postId) {
  const form = document.getElementById("read");
  form.requestSubmit(form.appendChild(Object.assign(document.createElement("button"), { name: "post_id", value: postId })));
}

export async function refreshMap() {
  if (!box?.open) return;
  const mine = ++latest;
  const include = [...document.querySelectorAll("[data-post]")].map((element) => element.dataset.post);
  try {
    const [response] = await Promise.all([request(`${root.dataset.address}?include=${include}`), loadPlotly()]);
    const data = await response.json();
    if (mine !== latest) return;
    failure.replaceChildren();
    await drawMap(root, data, { onPick: read, openId: Number(document.querySelector("article.post")?.dataset.post) });
    if (data.pending) setTimeout(() => mine === latest && refreshMap(), LAYOUT_POLL_MS);
  } catch (error) {
    if (mine === latest) failure.replaceChildren(failureNote(`The map could not be drawn. ${error.message}`, refreshMap));
  }
}

export function startMap() {
  if (!box) return;
  box.addEventListener("toggle", refreshMap);
  box.open = matchMedia("(min-width: 56.01rem)").matches;
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", refreshMap);

  // A list of suggestions shows only what matches the field, so an axis's number makes way for it.
  box.addEventListener("focusin", ({ target }) => {
    if (target.list && /^\d+$/.test(target.value)) target.value = "";
  });
  box.addEventListener("focusout", ({ target }) => {
    if (target.list && !target.value) target.value = target.defaultValue;
  });
}
