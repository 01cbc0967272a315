// Keeps the main page's map in step with the reader. Plotly loads only once the map is unfolded.

import { drawMap } from "./plot.js";

const LAYOUT_POLL_MS = 1500;
const box = document.getElementById("map-box");
const root = document.getElementById("map");
let plotly;
let latest = 0;

function loadPlotly() {
  plotly ??= new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: root.dataset.plotly, onload, onerror }));
  });
  return plotly;
}

function read(postId) {
  const form = document.getElementById("read");
  form.requestSubmit(form.appendChild(Object.assign(document.createElement("button"), { name: "post_id", value: postId })));
}

export async function refreshMap() {
  if (!box?.open) return;
  const request = ++latest;
  const include = [...document.querySelectorAll("[data-post]")].map((element) => element.dataset.post);
  const [response] = await Promise.all([fetch(`${root.dataset.address}?include=${include}`), loadPlotly()]);
  const data = await response.json();
  if (request !== latest || !response.ok) return;
  await drawMap(root, data, { onPick: read, openId: Number(document.querySelector("article.post")?.dataset.post) });
  if (data.pending) setTimeout(() => request === latest && refreshMap(), LAYOUT_POLL_MS);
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
