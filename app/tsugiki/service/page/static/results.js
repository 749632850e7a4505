// A card for each backend's translation.

import { showFor, titleOf } from "./backends.js";
import { byId, html } from "./dom.js";

const cards = new Map();

function makeCard(backend) {
  const card = byId("result").content.firstElementChild.cloneNode(true);
  card.dataset.backend = backend;
  card.ariaLabel = card.querySelector("h2").textContent = titleOf(backend);
  card.ariaBusy = "true";
  const copy = card.querySelector("button");
  copy.addEventListener("click", async () => {
    const written = navigator.clipboard.writeText(card.querySelector("output").value);
    copy.textContent = await written.then(
      () => "Copied",
      () => "Not allowed to copy",
    );
    setTimeout(() => (copy.textContent = "Copy"), 1500);
  });
  return card;
}

export const translationBy = (backend) => cards.get(backend)?.querySelector("output").value;

/** Show these backends' cards, with the choice of preordering on that of `preordering`, if there is one. */
export function showCards(backends, preordering) {
  showFor(backends, cards, byId("results"), makeCard);
  const [heading, choice] = [cards.get(preordering)?.querySelector(".heading"), byId("preorder")];
  if (heading && choice.parentElement !== heading) heading.append(choice);
}

/** Mark what is shown as out of date. */
export function awaitResults() {
  for (const card of cards.values()) card.ariaBusy = "true";
}

/** Show a reply of /translate, or nothing if there is none. */
export function showResult(backend, reply, language = "", isDefault = false) {
  const card = cards.get(backend);
  const [output, list] = card.querySelectorAll("output, ol");
  output.value = reply?.translatedText ?? "";
  list.replaceChildren(...(reply?.alternatives ?? []).map((text) => html("li", {}, text)));
  output.lang = list.lang = language;
  const notes = [reply?.model, reply?.pivot && "through Japanese", isDefault && "default backend"];
  card.querySelector(".note").textContent = notes.filter(Boolean).join(" · ");
  card.querySelector("button").hidden = !(reply && navigator.clipboard); // plain HTTP has no clipboard
  card.ariaBusy = "false";
}

export function clearResults() {
  for (const backend of cards.keys()) showResult(backend, null);
}
