// The ⇄ button. It waits for the translation, and keeps the text that it replaces.

import { byId, fitHeight } from "../common/dom.js";
import { say } from "../common/messages.js";
import { nameOf } from "../settings/server.js";
import { canSwap, languages, restoreLanguages, savedLanguages, swapLanguages } from "./languages.js";
import { card } from "./result.js";

const [text, swapButton, undoButton] = ["text", "swap", "unswap"].map(byId);
let earlier = null;

function replaceText(replacement) {
  if (text.value.trim()) earlier = { text: text.value, languages: savedLanguages() };
  undoButton.hidden = !earlier || earlier.text === replacement;
  text.value = replacement;
  fitHeight(text);
  card.task.reset();
}

async function swap(changed) {
  if (swapButton.ariaBusy === "true") return;
  const typed = text.value;
  swapButton.ariaBusy = "true";
  await card.task.settled;
  swapButton.ariaBusy = "false";
  const translation = card.output.textContent;
  if (text.value !== typed || (typed.trim() && !translation)) return;
  if (!canSwap())
    return say(
      byId("remark"),
      `This server has no model that translates into ${nameOf(languages().source)}.`,
    );
  replaceText(translation);
  swapLanguages();
  changed();
}

export function offerSwapping(changed) {
  swapButton.addEventListener("click", () => swap(changed));
  undoButton.addEventListener("click", () => {
    const restored = earlier;
    replaceText(restored.text);
    restoreLanguages(restored.languages);
    text.focus();
    changed();
  });
}
