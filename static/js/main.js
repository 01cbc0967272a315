// Every page works without this. With it, forms and links update the page in place.

import { startKeys } from "./keys.js";
import { refreshMap, startMap } from "./map.js";
import { loadPanels } from "./panels.js";
import { show, startPolling } from "./regions.js";

const hasPane = Boolean(document.getElementById("pane"));
let shownPath = location.pathname;

async function go(address, options) {
  const shown = await show(address, options);
  if (!shown) return;
  if (shown !== location.href) history.pushState(null, "", shown);
  const pane = document.getElementById("pane");
  if (pane && shownPath !== location.pathname) {
    pane.scrollTo(0, 0);
    pane.focus({ preventScroll: true });
    if (getComputedStyle(pane).position === "static") scrollTo(0, 0);
  }
  shownPath = location.pathname;
  loadPanels();
  refreshMap();
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  const staysHere = form.matches("#act, [data-instant], [data-in-place]") || (hasPane && form.matches("#read, #panels form"));
  if (form.method !== "post" || !staysHere) return;
  event.preventDefault();
  // The second click of a double click would count as a second visit.
  if (form.dataset.sent && form.matches("#read")) return;
  form.dataset.sent = "yes";
  const body = new URLSearchParams(new FormData(form, submitter));
  go(submitter?.getAttribute("formaction") ?? form.action, { method: "POST", body }).finally(() => delete form.dataset.sent);
});

document.addEventListener("change", ({ target }) => {
  if (target.form?.matches("[data-instant]") && !(target.list && !target.value)) target.form.requestSubmit();
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("#pane :is(.close, .rows a)");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href);
});

addEventListener("popstate", () => shownPath !== location.pathname && go(location.href));

startKeys();
startMap();
startPolling();
loadPanels();
