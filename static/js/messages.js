// Says what happened. Messages that follow an action float at the foot of the window for a while.

const SHOWN_MS = 12_000;
const messages = document.getElementById("messages");
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
let timer;

function addCloseButtons() {
  for (const note of messages.children) {
    note.append(make("button", { type: "button", className: "quiet shut", ariaLabel: "Close the message", textContent: "×", onclick: () => note.remove() }));
  }
}

function expireLater() {
  // On a touch screen, whatever was last tapped counts as hovered for good.
  const inUse = matchMedia("(hover: hover)").matches ? ":focus-within, :hover" : ":focus-within";
  timer = setTimeout(() => (messages.matches(inUse) ? expireLater() : messages.replaceChildren()), SHOWN_MS);
}

// A problem stays until it is closed, or until the next action.
export function showMessages(notes) {
  clearTimeout(timer);
  messages.classList.add("floating");
  messages.replaceChildren(...notes);
  addCloseButtons();
  if (!messages.querySelector(".problem")) expireLater();
}

export function complain(text) {
  const note = make("p", { className: "note problem" });
  note.append(make("span", { className: "grow", textContent: text }));
  showMessages([note]);
}

// For a part of the page that failed to load, to stand in its place.
export function failureNote(text, retry) {
  const note = make("p", { className: "note problem", role: "alert" });
  note.append(text, " ", make("button", { type: "button", textContent: "Try again", onclick: retry }));
  return note;
}

export const startMessages = addCloseButtons;
