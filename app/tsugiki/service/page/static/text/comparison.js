// The panel that shows each backend's translation. It asks for nothing while it is closed.

import { byId, html, offer } from "../common/dom.js";
import { route } from "../settings/models.js";
import { backendsOf, showFor, titleOf } from "./backends.js";
import { Card } from "./card.js";

const [panel, preorder] = ["compare", "preorder"].map(byId);
const cards = new Map();
const nodes = new Map();
let asked = null;
let preordering; // the backend that rearranges the source words before it translates them

function makeCard(backend) {
  const card = new Card();
  cards.set(backend, card);
  card.node.dataset.backend = backend;
  card.node.ariaLabel = card.output.ariaLabel = titleOf(backend);
  card.alternatives.tabIndex = 0;
  card.node.prepend(html("div", { class: "heading" }, html("h3", {}, titleOf(backend))));
  return card.node;
}

function offerOrders(model) {
  const systems = (model?.systems ?? []).filter((system) => system.preorder);
  if (preorder.dataset.model !== model?.name) preorder.replaceChildren(); // each model has its own default
  preorder.dataset.model = model?.name;
  offer(
    preorder,
    systems.map(({ preorder: name }) => [name, name === "none" ? "source order" : `${name} order`]),
  );
  preordering = systems[0]?.backend;
  preorder.hidden = systems.length < 2 || !nodes.has(preordering);
  const heading = nodes.get(preordering)?.querySelector(".heading");
  if (heading && preorder.parentElement !== heading) heading.append(preorder);
}

/** The fields that ask for one backend's translation, as its card has it. */
export const fieldsOf = (backend) => ({
  backend,
  preorder: backend === preordering ? preorder.value : undefined,
});

export function outdateComparison() {
  asked = null;
  for (const card of cards.values()) card.task.outdate();
}

/** Compare the translations of `{ text, fields }`, or of nothing. */
export function compare(request) {
  asked = request;
  const models = asked ? route(asked.fields.source, asked.fields.target) : [];
  const backends = backendsOf(models);
  showFor(backends, nodes, byId("backends"), makeCard);
  byId("nothing-compared").hidden = backends.length > 0;
  if (asked) offerOrders(models[0]);
  for (const [backend, card] of cards) {
    if (!panel.open || !backends.includes(backend)) card.task.reset();
    else {
      card.task.run(async (signal, progress) => {
        const fields = { ...request.fields, ...fieldsOf(backend) };
        const reply = await card.translate(request.text, fields, signal, progress);
        card.show(reply, fields.target, backends.length > 1 && backend === backends[0] && "default backend");
      });
    }
  }
}

/** Empty the cards, unless they have been given the latest text. */
export const dropOutdatedComparison = () => asked || compare(null);

panel.addEventListener("toggle", () => compare(asked));
preorder.addEventListener("change", () => compare(asked));
