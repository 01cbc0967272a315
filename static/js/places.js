// Remembers where in a list a post was opened, and returns there when the post is closed.

const KEY = "place in list";
const recall = () => JSON.parse(sessionStorage.getItem(KEY));
const remember = (place) => sessionStorage.setItem(KEY, JSON.stringify(place));
const listAddress = () => document.querySelector("#read [name=list]")?.value;
const openPost = () => document.querySelector("article.post");

export const cards = () => [...document.querySelectorAll(".card[data-post]")];

export function noteOpening(opener) {
  const card = opener?.closest(".card[data-post]");
  if (!card) return;
  const ids = cards().map(({ dataset }) => dataset.post);
  remember({ list: listAddress(), ids, index: cards().indexOf(card), top: card.getBoundingClientRect().top });
  // Back must find the list as it stands now, and not a fresh one without the posts that were read.
  if (!openPost()) history.replaceState(null, "", listAddress());
}

// The card of the post that was open last. A shelf is chosen afresh after each visit, and there it
// is whichever card now stands in that place.
export function lastCard() {
  const place = recall();
  if (!place || place.list !== listAddress()) return null;
  const [all, { ids, index }] = [cards(), place];
  const isIt = (card) => card?.dataset.post === ids[index];
  return isIt(all[index]) ? all[index] : (all.find(isIt) ?? all[Math.min(index, all.length - 1)]);
}

// Next, on the last post of a page, carries on with the first of the following one.
function openFirst() {
  history.replaceState(null, "", listAddress());
  cards()[0]?.querySelector(".opener").click();
}

// Follows Next and Previous while a post is open, and otherwise goes back to the place.
export function keepPlace() {
  const place = recall();
  if (location.hash === "#open-first" && !openPost()) return openFirst();
  if (!place) return;
  if (openPost()) {
    const id = openPost().dataset.post;
    if (place.ids[place.index] !== id && place.ids.includes(id)) remember({ ...place, index: place.ids.indexOf(id) });
    return;
  }
  const card = lastCard();
  sessionStorage.removeItem(KEY);
  card?.querySelector(".opener").focus({ preventScroll: true });
  if (card) scrollBy(0, card.getBoundingClientRect().top - place.top);
}

// To reload a list is to ask for what is new.
export function showNewestOnReload() {
  const newest = document.querySelector("[data-newest]")?.dataset.newest;
  const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
  if (newest && isReload && new URLSearchParams(location.search).has("cursor")) location.replace(newest);
}
