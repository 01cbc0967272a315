// Swaps a part of the page for its fresh copy, around whatever the reader is using.

const USABLE = "input:not([type=hidden]), textarea, select, audio, video";
const isTick = (field) => field.matches("[type=checkbox], [type=radio]");

function isEdited(field) {
  if (field.matches("audio, video")) return field.currentTime > 0 || !field.paused;
  if (field.options) return field.selectedIndex !== Math.max(0, [...field.options].findIndex((one) => one.defaultSelected));
  if (field.type === "range") return Number(field.value) !== Number(field.defaultValue);
  return isTick(field) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
}

export const isInUse = (field) => field === document.activeElement || isEdited(field);
export const fieldsInUse = (root) => [...root.querySelectorAll(USABLE)].filter(isInUse);

// The hidden field that tells the server what this one held before it was edited.
const baselineOf = (field) => field.form?.querySelector(`input[name="was.${field.name}"]`);

// Once the server has taken a form, only what was entered since then counts as an edit.
export function markAsSent(form, sent) {
  for (const field of form.querySelectorAll("input:not([type=hidden], [type=file]), textarea, select")) {
    const values = sent.getAll(field.name);
    const { value, checked } = field;
    if (isTick(field)) Object.assign(field, { defaultChecked: values.includes(value), checked });
    else if (!field.options) field.defaultValue = values[0] ?? "";
    else {
      for (const option of field.options) option.defaultSelected = values.includes(option.value);
      field.value = value;
    }
    baselineOf(field)?.setAttribute("value", values.join("\n"));
  }
}

function twinOf(element, fresh) {
  const place = (one) => [one.closest("[data-post]")?.dataset.post, one.form?.getAttribute("action"), one.dataset.address];
  const identity = (one) => String([place(one), one.id, one.name, isTick(one) && one.value]);
  return [...fresh.querySelectorAll(element.localName)].find((one) => identity(one) === identity(element));
}

function takeValue(field, twin) {
  if (field.options) field.replaceChildren(...twin.options);
  else if (isTick(field)) field.checked = field.defaultChecked = twin.defaultChecked;
  else if ("defaultValue" in field) {
    field.defaultValue = twin.defaultValue;
    if (field.value !== twin.value) field.value = twin.value;
  }
}

// `kept` maps fresh elements to the current ones that stay, because moving one would blur it.
function merge(current, fresh, kept, untouched) {
  if (untouched.has(current)) return;
  for (const { name } of [...current.attributes]) if (!fresh.hasAttribute(name)) current.removeAttribute(name);
  for (const { name, value } of fresh.attributes) current.setAttribute(name, value);
  const wanted = [...fresh.childNodes].map((child) => [child, kept.get(child)]);
  for (const child of [...current.childNodes]) if (!wanted.some(([, stays]) => stays === child)) child.remove();
  let next = current.firstChild;
  for (const [child, stays] of wanted) {
    if (!stays) current.insertBefore(child, next);
    else {
      merge(stays, child, kept, untouched);
      next = stays.nextSibling;
    }
  }
}

export function swap(current, fresh) {
  const kept = new Map();
  const untouched = new Set();
  // The panels load after their page, so they stay whole for as long as the same post is open.
  const panels = [...current.querySelectorAll("#panels")].filter((one) => twinOf(one, fresh));
  const fields = fieldsInUse(current).filter((field) => !panels.some((one) => one.contains(field)));
  for (const element of [...fields, ...panels]) {
    const twin = twinOf(element, fresh);
    if (!twin) continue;
    if (!isEdited(element)) takeValue(element, twin);
    else if (baselineOf(element) && !isTick(element)) baselineOf(twin).value = baselineOf(element).value;
    untouched.add(element);
    for (let [old, fresher] = [element, twin]; old !== current && fresher !== fresh; ) {
      kept.set(fresher, old);
      [old, fresher] = [old.parentNode, fresher.parentNode];
    }
  }
  if (kept.size) merge(current, fresh, kept, untouched);
  else current.replaceWith(fresh);
}
