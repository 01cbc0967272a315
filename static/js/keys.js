// Keyboard shortcuts.

function move(step) {
  const openers = [...document.querySelectorAll(".card .opener")];
  const current = openers.indexOf(document.activeElement.closest(".card")?.querySelector(".opener"));
  openers[Math.max(0, Math.min(openers.length - 1, current + step))]?.focus();
}

function press(selector) {
  (document.activeElement.closest(".card") ?? document.querySelector("article.post"))?.querySelector(selector)?.click();
}

const ACTIONS = new Map([
  ["j", () => move(1)],
  ["k", () => move(-1)],
  ["s", () => press(".save")],
  ["x", () => press(".dismiss")],
  ["u", () => document.querySelector("#messages .undo")?.click()],
  ["/", () => document.querySelector("[type=search]").focus()],
]);

export function startKeys() {
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("input, select, textarea");
    // A held key would go on to act on each post that takes the last one's place.
    if (event.repeat && !isTyping && event.key === "Enter") event.preventDefault();
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !ACTIONS.has(event.key)) return;
    event.preventDefault();
    if (!event.repeat || "jk".includes(event.key)) ACTIONS.get(event.key)();
  });
}
