// Every page works without this. With it, forms and links update the page in place.

import { startKeys } from "./keys.js";
import { refreshMap, startMap } from "./map/on_page.js";
import { startMessages } from "./messages.js";
import { loadPanels } from "./panels.js";
import { keepPlace, noteOpening, showNewestOnReload } from "./places.js";
import { inTurn, show, startPolling } from "./regions.js";

const DOUBLE_TAP_MS = 400;
const hasPane = Boolean(document.getElementById("pane"));
const withoutHash = ({ pathname, search }) => pathname + search;
const pressed = new Set();
let shown = new URL(location);
let lastPress = -Infinity;

// Back and Forward have moved through the history already, and adding to it would cut Forward off.
async function go(address, { addsToHistory = true, ...submission } = {}) {
  const url = await show(address, submission);
  if (!url) return;
  const before = shown;
  shown = new URL(url);
  // Next and Previous add nothing either, so that one Back returns to the list.
  const isSameStep = before.pathname === shown.pathname || submission.form?.matches(".steps");
  if (addsToHistory && withoutHash(shown) !== withoutHash(location)) history[isSameStep ? "replaceState" : "pushState"](null, "", url);
  const pane = document.getElementById("pane");
  if (pane && before.pathname !== shown.pathname) {
    pane.scrollTo(0, 0);
    if (!document.activeElement.matches("input, textarea")) pane.focus({ preventScroll: true });
    if (getComputedStyle(pane).position === "static") scrollTo(0, 0);
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
  }
  keepPlace();
  loadPanels();
  refreshMap();
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (form.id === "read") noteOpening(submitter);
  const staysHere = form.matches("#act, [data-instant], [data-in-place]") || (hasPane && form.matches("#read, #panels form"));
  if (form.method !== "post" || !staysHere) return;
  event.preventDefault();
  const address = submitter?.getAttribute("formaction") ?? form.action;
  const body = new URLSearchParams(new FormData(form, submitter));
  // The same press again, before the first has been answered, would count twice.
  const press = `${address} ${body}`;
  if (pressed.has(press) && !form.matches("[data-instant]")) return;
  pressed.add(press);
  inTurn(() => {
    // What counts as an edit depends on the requests that were ahead of this one.
    if (form.matches("[data-instant]")) for (const { name, value } of form.querySelectorAll("input[name^='was.']")) body.set(name, value);
    return go(address, { form, body });
  }).then(() => pressed.delete(press));
});

document.addEventListener("change", ({ target }) => {
  if (target.dataset.resets) {
    for (const name of target.dataset.resets.split(" ")) target.form.elements[name].value = "";
    target.form.requestSubmit();
  }
  if (target.form?.matches("[data-instant]") && !(target.list && !target.value)) target.form.requestSubmit();
});

// The second click of a double click would land on whatever has taken the first one's place.
document.addEventListener("click", (event) => {
  if (!event.detail || !event.target.closest("button, a")) return;
  const isDoubleTap = matchMedia("(pointer: coarse)").matches && event.timeStamp - lastPress < DOUBLE_TAP_MS;
  lastPress = event.timeStamp;
  if (event.detail > 1 || isDoubleTap) event.preventDefault();
});

document.addEventListener("click", (event) => {
  const link = event.target.closest(".reading #pane :is(.close, .rows a)");
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  inTurn(() => go(link.href));
});

const catchUp = () => go(location.href, { addsToHistory: false });
addEventListener("popstate", () => inTurn(() => withoutHash(shown) !== withoutHash(location) && catchUp()));

// Back brings up the browser's own copy of a list, from before its posts were read.
addEventListener("pageshow", ({ persisted }) => {
  const isCopy = persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (isCopy && document.querySelector("#list, #pane, #lone-post")) inTurn(catchUp);
  else keepPlace();
});

showNewestOnReload();
document.querySelector("#folders [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
startMessages();
startKeys();
startMap();
startPolling();
loadPanels();
