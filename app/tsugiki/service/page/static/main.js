// The page's course: whenever the text or a choice changes, translate again.

import { ask } from "./api.js";
import * as choices from "./choices.js";
import { byId, watchTyping } from "./dom.js";
import { chooseExplained, showSentences } from "./explanation.js";
import { offerFiles } from "./files.js";
import { awaitResults, clearResults, showCards, showResult, translationBy } from "./results.js";

const ALTERNATIVES = 3;

const [text, problem] = ["text", "problem"].map(byId);
let settings;
let pending = new AbortController();

const shownBackends = () => [...(byId("best").checked ? ["auto"] : []), ...choices.backends()];

/** Give up the requests under way, so that no late reply can replace a newer one. */
function abandon() {
  pending.abort();
  awaitResults();
}

function clear() {
  clearResults();
  showSentences([]);
}

async function translate(signal) {
  const q = text.value;
  if (settings.keyRequired && !byId("key").value.trim()) {
    if (q.trim()) throw new Error("Enter an API key above to translate.");
    return clear();
  }
  const length = [...q].length;
  if (length > settings.charLimit) {
    const [has, limit] = [length, settings.charLimit].map((count) => count.toLocaleString("en"));
    throw new Error(`The text has ${has} characters, and this server takes ${limit}. Send it in parts.`);
  }
  await Promise.all([choices.loadModels(signal), choices.detect(q, signal)]);
  signal.throwIfAborted();
  choices.refresh();
  const [fields, backends] = [choices.fields(), shownBackends()];
  showCards(backends, choices.preorderingBackend());
  const explained = chooseExplained(backends);
  if (!q.trim()) return clear();

  const translateBy = async (backend) => {
    const explain = byId("why").open && backend === explained;
    const preorder = backend === choices.preorderingBackend() ? byId("preorder").value : undefined;
    const alternatives = Math.min(ALTERNATIVES, settings.alternativesLimit);
    const body = { q, ...fields, backend, preorder, explain, alternatives };
    const reply = await ask("translate", { body, signal });
    showResult(backend, reply, fields.target, backends.length > 1 && backend === choices.backends()[0]);
    if (backend === explained) showSentences(reply.sentences ?? []);
  };
  await Promise.all(backends.map(translateBy));
}

async function update() {
  abandon();
  const { signal } = (pending = new AbortController());
  try {
    await translate(signal);
    if (!signal.aborted) problem.textContent = "";
  } catch (error) {
    if (signal.aborted) return;
    abandon();
    clear();
    problem.textContent = error.message;
  }
}

function swap() {
  text.value = translationBy(shownBackends()[0]) || text.value;
  choices.swap();
  clear();
  chosen();
}

function chosen() {
  choices.refresh();
  update();
}

async function start() {
  settings = await ask("frontend/settings");
  await choices.loadLanguages(settings.language);
  byId("key-field").hidden = !settings.keyRequired;
  if (settings.keyRequired) byId("key").focus();
  if (settings.filesTranslation) offerFiles(settings);

  for (const id of ["text", "glossary", "key"])
    watchTyping(byId(id), settings.frontendTimeout, abandon, update);
  for (const id of ["source", "target", "model", "preorder", "best", "explained"]) {
    byId(id).addEventListener("change", chosen);
  }
  byId("why").addEventListener("toggle", () => byId("why").open && update());
  byId("swap").addEventListener("click", swap);
  await update();
}

start().catch((error) => (problem.textContent = `${error.message} Then reload the page.`));
