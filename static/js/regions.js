// Updates the page in place: it fetches what the server would show, and swaps the marked regions.

import { complain, showMessages } from "./messages.js";
import { requestPage } from "./requests.js";
import { fieldsInUse, markAsSent, swap } from "./swap.js";

const POLL_MS = 2000;
const regionsOf = (page) => [...page.querySelectorAll("[data-region]")];
let queue = Promise.resolve();

// One request at a time, so that each has the cookie and the page that the last one left.
export function inTurn(task) {
  queue = queue.then(task).catch((error) => complain(error.message));
  return queue;
}

function swapRegions(page) {
  const focused = document.activeElement;
  const cardsNear = () => [...document.querySelectorAll(".card .opener")];
  const cardPlace = cardsNear().indexOf(focused.closest(".card")?.querySelector(".opener"));
  const scrolled = ["pane", "folders"].map((id) => [id, document.getElementById(id)]).map(([id, box]) => [id, box?.scrollLeft, box?.scrollTop]);
  for (const region of regionsOf(page)) swap(document.getElementById(region.id), region);
  showMessages([...page.getElementById("messages").children]);
  document.title = page.title;
  for (const [id, left, top] of scrolled) document.getElementById(id)?.scrollTo(left, top);
  if (!focused.isConnected) {
    (document.getElementById(focused.id) ?? cardsNear().slice(0, cardPlace + 1).at(-1))?.focus({ preventScroll: true });
  }
}

// Resolves to the address that is now on show, or to null if another page is being loaded.
export async function show(address, { form, body } = {}) {
  const { url, page } = await requestPage(address, form && { method: "POST", body });
  if (String(regionsOf(page).map(({ id }) => id)) !== String(regionsOf(document).map(({ id }) => id))) {
    location.assign(url);
    return null;
  }
  if (form) markAsSent(form, body);
  swapRegions(page);
  return url;
}

async function poll(id) {
  const isBusy = () => document.activeElement.matches(`#${id} :is(select, input, summary)`);
  if (document.hidden || isBusy()) return;
  // The reader did nothing, so a failure is not theirs to hear of. The next poll tries again.
  const { page } = await requestPage(location).catch(() => ({}));
  if (!page || isBusy()) return;
  const [current, fresh] = [document, page].map((one) => one.getElementById(id));
  if (!fresh && !fieldsInUse(document).length) location.reload();
  else if (fresh && current.textContent !== fresh.textContent) {
    for (const unfolded of current.querySelectorAll("details[id][open]")) page.getElementById(unfolded.id)?.setAttribute("open", "");
    swap(current, fresh);
  }
}

export function startPolling() {
  const id = document.querySelector("[data-poll]")?.id;
  if (id) setTimeout(() => inTurn(() => poll(id)).then(startPolling), POLL_MS);
}
