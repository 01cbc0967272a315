// Updates the page in place: it fetches what the server would show, and swaps the marked regions.

const POLL_MS = 2000;
const regionsOf = (page) => [...page.querySelectorAll("[data-region]")];
let latest = 0;

function complain(message) {
  const messages = document.getElementById("messages");
  messages.replaceChildren(Object.assign(document.createElement("p"), { className: "note problem", textContent: message }));
  messages.scrollIntoView({ block: "nearest" });
}

function swap(page) {
  const focused = document.activeElement;
  const cardsNear = () => [...document.querySelectorAll(".card .opener")];
  const cardPlace = cardsNear().indexOf(focused.closest(".card")?.querySelector(".opener"));
  const scrolled = document.getElementById("pane")?.scrollTop;
  for (const region of regionsOf(page)) document.getElementById(region.id).replaceWith(region);
  document.title = page.title;
  document.getElementById("pane")?.scrollTo(0, scrolled);
  if (!focused.isConnected && !focused.list) {
    (document.getElementById(focused.id) ?? cardsNear()[cardPlace])?.focus({ preventScroll: true });
  }
}

// Resolves to the address that is now on show, or to null if nothing was swapped.
export async function show(address, options) {
  const request = ++latest;
  const response = await fetch(address, options).catch(() => null);
  const page = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
  if (request !== latest) return null;
  if (!response?.ok) {
    complain(page.getElementById("error")?.textContent ?? "The server cannot be reached.");
    return null;
  }
  if (String(regionsOf(page).map(({ id }) => id)) !== String(regionsOf(document).map(({ id }) => id))) {
    location.assign(response.url);
    return null;
  }
  swap(page);
  return response.url;
}

export function startPolling() {
  const id = document.querySelector("[data-poll]")?.id;
  if (!id) return;
  setInterval(async () => {
    const isInUse = () => document.activeElement.matches(`#${id} :is(select, input, summary)`);
    if (document.hidden || isInUse()) return;
    const request = latest;
    const page = new DOMParser().parseFromString(await (await fetch(location)).text(), "text/html");
    const [current, fresh] = [document, page].map((one) => one.getElementById(id));
    if (!fresh) location.reload();
    else if (request === latest && !isInUse() && current.textContent !== fresh.textContent) current.replaceWith(fresh);
  }, POLL_MS);
}
