// The choice of a model, for each pair of languages that has several.

import { byId, html, offer } from "../common/dom.js";
import { news, pairName, server } from "./server.js";

const PIVOT = "ja";

const pickers = new Map(); // by the pair's name

const serving = (source, target) =>
  server.models.filter((each) => each.source === source && each.target === target);

function chosenAmong(rivals) {
  const name = pickers.get(pairName(rivals[0]))?.value;
  return rivals.find((each) => each.name === name) ?? rivals.find((each) => each.default);
}

/** The models that a text passes through. */
export function route(source, target) {
  const direct = serving(source, target);
  const legs = direct.length ? [direct] : [serving(source, PIVOT), serving(PIVOT, target)];
  return legs.filter((rivals) => rivals.length).map(chosenAmong);
}

/** The models that were chosen in place of their pair's default. */
export const pickedModels = () =>
  server.models.filter((each) => !each.default && pickers.get(pairName(each))?.value === each.name);

/** The name to send, if any. While the source is not known, it is that of a model into the target. */
export function modelFor(source, target) {
  const candidates =
    source === "auto" ? pickedModels().filter((each) => each.target === target) : route(source, target);
  return candidates.find((each) => !each.default)?.name;
}

function offerModels() {
  for (const picker of pickers.values()) picker.parentElement.hidden = true;
  for (const [pair, rivals] of Map.groupBy(server.models, pairName)) {
    if (!pickers.has(pair)) {
      pickers.set(pair, html("select"));
      byId("models").append(html("label", {}, `Model for ${pair}`, pickers.get(pair)));
    }
    rivals.sort((one, other) => other.default - one.default);
    offer(
      pickers.get(pair),
      rivals.map(({ name }) => [name, name]),
    );
    pickers.get(pair).parentElement.hidden = rivals.length < 2;
  }
}

news.addEventListener("models", offerModels);
