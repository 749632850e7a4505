// The languages, model and options: what the server offers, and what the user chose.

import { ask } from "./api.js";
import { byId, offer } from "./dom.js";

const PIVOT = "ja";

const [source, target, model, preorder] = ["source", "target", "model", "preorder"].map(byId);
let languages = [];
let models = null;
let detected = null;

const language = (code) => languages.find((each) => each.code === code);
const serving = (from, to) => (models ?? []).filter((each) => each.source === from && each.target === to);

/** The code of the text's language, or null while it is not known. */
export const sourceLanguage = () => (source.value === "auto" ? detected : source.value);

export async function loadLanguages(defaults) {
  languages = await ask("languages");
  const sources = languages.filter((each) => each.targets.length);
  offer(source, [["auto", "Detect language"], ...sources.map((each) => [each.code, each.name])]);
  refresh();
  if (languages.some((each) => each.targets.includes(defaults.target.code)))
    target.value = defaults.target.code;
}

export async function loadModels(signal) {
  models ??= await ask("models", { signal });
}

export async function detect(text, signal) {
  const wanted = source.value === "auto" && text.trim();
  detected = wanted ? (await ask("detect", { body: { q: text }, signal }))[0].language : null;
}

/** For each model that the text passes through, those that could take its place. */
function legs() {
  const [from, to] = [sourceLanguage(), target.value];
  const direct = serving(from, to);
  return (direct.length ? [direct] : [serving(from, PIVOT), serving(PIVOT, to)]).filter((leg) => leg.length);
}

const route = () =>
  legs().map((leg) => leg.find((each) => each.name === model.value) ?? leg.find((each) => each.default));

/** The backends that every model of the route has, the default first. With no route yet, all of them. */
export function backends() {
  const has = (each, backend) => each.systems.some((system) => system.backend === backend);
  const systems = route()[0]?.systems ?? (models ?? []).flatMap((each) => each.systems);
  const ranked = new Set(systems.map((system) => system.backend));
  return [...ranked].filter((backend) => route().every((each) => has(each, backend)));
}

/** The backend, if any, that rearranges the source words before it translates them. */
export const preorderingBackend = () => route()[0]?.systems.find((system) => system.preorder)?.backend;

/** Offer only what goes with the choices above it. */
export function refresh() {
  const from = language(sourceLanguage());
  const targets = from?.targets.length ? from.targets : languages.flatMap((each) => each.targets);
  offer(
    target,
    [...new Set(targets)].map((code) => [code, language(code).name]),
  );
  source[0].textContent = detected && from ? `${from.name} (auto)` : "Detect language";
  byId("swap").disabled = !language(target.value)?.targets.includes(sourceLanguage());

  const rivals = legs()
    .filter((leg) => leg.length > 1)
    .flat()
    .sort((a, b) => b.default - a.default);
  offer(
    model,
    rivals.map((each) => [each.name, each.name]),
  );
  byId("model-field").hidden = !rivals.length;

  const orders = (route()[0]?.systems ?? []).map((system) => system.preorder).filter(Boolean);
  if (preorder.dataset.model !== route()[0]?.name) preorder.replaceChildren(); // each model has its own default
  preorder.dataset.model = route()[0]?.name;
  offer(
    preorder,
    orders.map((name) => [name, name === "none" ? "source order" : `${name} order`]),
  );
  preorder.hidden = orders.length < 2 || !backends().includes(preorderingBackend());

  byId("text").lang = sourceLanguage() ?? "";
  byId("glossary").lang = [sourceLanguage(), target.value].find((code) => code && code !== "en") ?? "";
}

export function swap() {
  const from = sourceLanguage();
  source.value = target.value;
  detected = null;
  refresh();
  target.value = from;
}

/** Read lines of `source = target`, or two columns pasted from a spreadsheet. */
export function glossary() {
  const lines = byId("glossary").value.split("\n");
  const terms = lines.flatMap((line, at) => {
    if (!line.trim()) return [];
    const separator = ["\t", " = ", "=", "＝"].find((each) => line.trim().includes(each));
    const sides = line
      .trim()
      .split(separator)
      .map((side) => side.trim());
    if (sides.length === 2 && sides.every(Boolean)) return [sides];
    throw new Error(`Line ${at + 1} of the glossary should read: source = target`);
  });
  byId("term-count").textContent = terms.length ? `(${terms.length})` : "";
  return terms.length ? Object.fromEntries(terms) : undefined;
}

/** The fields that a request for text and one for a file share. */
export const fields = () => ({
  source: sourceLanguage() ?? "auto",
  target: target.value,
  model: model.value || undefined,
  quality: byId("best").checked ? "best" : undefined,
  glossary: glossary(),
});
