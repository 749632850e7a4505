// The options that text and files share.

import { ask, Failure } from "../common/api.js";
import { byId, offer, watchTyping } from "../common/dom.js";
import { counted, dotted } from "../common/messages.js";
import { modelFor, pickedModels } from "./models.js";
import { news, server } from "./server.js";
import { readTerms } from "./terms.js";

const [formality, quality, memory, glossary, terms] = [
  "formality",
  "quality",
  "memory",
  "glossary",
  "terms",
].map(byId);

function showLine({ start, end }) {
  byId("wording").open = true;
  terms.focus();
  terms.setSelectionRange(start, end);
}

function typedTerms() {
  try {
    return readTerms(terms.value);
  } catch (error) {
    throw new Failure(error.message, { actions: { "Show the line": () => showLine(error) } });
  }
}

/** The fields of a request between these languages. It throws if the typed terms cannot be read. */
export const fieldsFor = (source, target) => ({
  source,
  target,
  model: modelFor(source, target),
  formality: formality.value,
  quality: quality.value,
  memory: memory.value || undefined,
  glossary: typedTerms() ?? (glossary.value || undefined),
});

/** Only Japanese has the registers. */
export const offerFormality = (target) => (formality.disabled = target !== "ja");

/** Say, beside the closed panel, what has been chosen in it. */
function summarize() {
  let typed = "";
  try {
    const count = Object.keys(readTerms(terms.value) ?? {}).length;
    typed = count && counted(count, "term");
  } catch {
    typed = "terms to mend";
  }
  glossary.disabled = Boolean(typed);
  byId("wording-summary").textContent = dotted(
    memory.value && `memory: ${memory.value}`,
    typed || (glossary.value && `glossary: ${glossary.value}`),
    ...pickedModels().map(({ name }) => `model: ${name}`),
  );
}

/** A failure leaves the choices as they were: translating will report its cause. */
async function offerStored() {
  const offerFrom = async (select, path) => {
    const names = (await ask(path)).map(({ name }) => name).filter((name) => name !== "default");
    offer(select, [["", "default"], ...names.map((name) => [name, name]), ["none", "none"]]);
  };
  await Promise.allSettled([offerFrom(memory, "memories"), offerFrom(glossary, "glossaries")]);
  summarize();
}

/** Call `edited` as soon as an option changes, and `settled` when it can be used. */
export function watchOptions(edited, settled) {
  const changed = () => {
    summarize();
    settled();
  };
  watchTyping(terms, server.limits.frontendTimeout, edited, changed);
  for (const node of [formality, quality, memory, glossary, byId("models")])
    node.addEventListener("change", changed);
  news.addEventListener("models", offerStored);
  news.addEventListener("stored", async () => {
    edited();
    await offerStored();
    settled();
  });
}
