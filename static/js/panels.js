// Loads an open post's panels after the post itself, so that no model holds up reading.

import { failureNote } from "./messages.js";
import { request } from "./requests.js";
import { isInUse } from "./swap.js";

const NEURAL_RETRY_MS = 1500;

function colourComments(holder) {
  const camps = new Map(Object.entries(JSON.parse(holder.querySelector("[data-camps]")?.dataset.camps ?? "{}")));
  for (const comment of document.querySelectorAll("[data-comment]")) {
    for (const camp of [0, 1]) comment.classList.toggle(`camp-${camp}`, camps.get(comment.dataset.comment) === camp);
  }
}

function highlightSentences(holder) {
  const text = document.querySelector(".post .text");
  if (!text || !CSS.highlights) return;
  const sentences = [...holder.querySelectorAll("[data-decisive]")].map((mark) => mark.textContent);
  const highlight = new Highlight();
  for (const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
    const node = walker.currentNode;
    for (const sentence of sentences.filter((one) => node.data.includes(one))) {
      const startOffset = node.data.indexOf(sentence);
      highlight.add(new StaticRange({ startContainer: node, startOffset, endContainer: node, endOffset: startOffset + sentence.length }));
    }
  }
  CSS.highlights.set("decisive", highlight);
}

async function fill(holder, address) {
  let response, markup;
  try {
    response = await request(address);
    markup = await response.text();
  } catch (error) {
    holder.querySelector("[role=alert]")?.remove();
    holder.prepend(failureNote(`The analysis could not be loaded. ${error.message}`, () => fill(holder, address)));
    return;
  }
  if (!holder.isConnected) return;
  if (response.status === 202 || [...holder.querySelectorAll("input")].some(isInUse)) {
    setTimeout(() => holder.isConnected && fill(holder, address), NEURAL_RETRY_MS);
    return;
  }
  holder.innerHTML = markup;
  settle(holder, address);
}

function settle(holder, address) {
  colourComments(holder);
  highlightSentences(holder);
  if (holder.querySelector("[data-can-refine]")) {
    address.searchParams.set("thorough", "1");
    fill(holder, address);
  }
}

export function loadPanels() {
  const holder = document.getElementById("panels");
  if (!holder?.dataset.address) return;
  const address = new URL(holder.dataset.address, location);
  if (holder.querySelector("#stance")) settle(holder, address);
  else fill(holder, address);
}
