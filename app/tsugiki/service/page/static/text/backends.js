// What the page calls the backends that the server lists. No script knows any of them by name.

import { byId } from "../common/dom.js";

const titles = [...byId("backend-titles").options];

export const titleOf = (backend) => titles.find((each) => each.value === backend)?.text ?? backend;

/** Put backends in the order in which they are shown, which does not change with the model. */
function inOrder(backends) {
  const order = new Set([...titles.map((each) => each.value), ...backends]);
  return [...order].filter((backend) => backends.includes(backend));
}

/** Show a node for each of these backends and hide the rest of `nodes`. `make` adds any that is missing. */
export function showFor(backends, nodes, parent, make) {
  const missing = backends.filter((backend) => !nodes.has(backend));
  for (const backend of missing) nodes.set(backend, make(backend));
  if (missing.length) parent.append(...inOrder([...nodes.keys()]).map((backend) => nodes.get(backend)));
  for (const [backend, node] of nodes) node.hidden = !backends.includes(backend);
}

/** The backends that every model of a route has, the default first. */
export function backendsOf(route) {
  const has = (model, backend) => model.systems.some((system) => system.backend === backend);
  const ranked = new Set(route[0]?.systems.map((system) => system.backend));
  return [...ranked].filter((backend) => route.every((model) => has(model, backend)));
}
