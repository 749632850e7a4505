// The text view's course: whenever the text or a choice changes, translate again.

import { Failure } from "../common/api.js";
import { copyOnClick } from "../common/clipboard.js";
import { byId, fitHeight, watchTyping } from "../common/dom.js";
import { figures, say } from "../common/messages.js";
import { currentView, go, whenShown } from "../common/views.js";
import { explain, outdateExplanation } from "../explanation/panel.js";
import { showReview } from "../review/view.js";
import { fieldsFor, offerFormality, watchOptions } from "../settings/options.js";
import { nameOf, news, server, signIn } from "../settings/server.js";
import { compare, dropOutdatedComparison, outdateComparison } from "./comparison.js";
import { hasUnstoredCorrections } from "./corrections.js";
import { detect, languages, offerLanguages, setSource } from "./languages.js";
import { card, currentResult, redraw, showResult } from "./result.js";
import { offerSwapping } from "./swapping.js";

const [text, remarks] = ["text", "remark"].map(byId);
let isDue = true; // something changed while another view was shown

function outdate() {
  card.task.outdate();
  outdateComparison();
  outdateExplanation();
}

function checkLength(typed) {
  const [length, limit] = [[...typed].length, server.limits.charLimit];
  if (length <= limit) return;
  const message = `The text has ${figures(length)} characters, and this server takes ${figures(limit)}.`;
  throw new Failure(`${message} Send it in parts, or as a file.`, { actions: {} });
}

async function prepare(typed, signal) {
  say(remarks);
  checkLength(typed);
  await signIn().catch((error) => {
    if (typed.trim() || byId("key").value) throw error;
  });
  const { remark, seems } = await detect(typed, signal);
  const { source, target } = languages();
  const remedy = seems ? { [`Translate from ${nameOf(seems)}`]: () => setSource(seems) } : {};
  offerFormality(target);
  // With no letter of the source's script, there is nothing to translate.
  if (seems === target && !(source === "en" ? /[a-z]/i : /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]/u).test(typed)) {
    throw new Failure(`${remark} It is in the target language already.`, { actions: remedy });
  }
  say(remarks, remark, remedy);
  return fieldsFor(source, target);
}

async function translate(signal, progress) {
  const typed = text.value;
  const fields = await prepare(typed, signal);
  if (!typed.trim()) return card.task.reset();
  compare({ text: typed, fields });
  const reply = await card.translate(typed, { ...fields, pieces: true }, signal, progress);
  showResult(reply, fields);
  if (reply.translatedText.trim() === typed.trim() && /\p{L}/u.test(typed) && !remarks.firstChild) {
    say(remarks, "The text came back unchanged, since the model found no word in it to translate.");
  }
}

function update() {
  isDue = currentView().name !== "text";
  outdate();
  if (isDue) card.task.reset();
  else card.task.run(translate);
}

function review() {
  const result = currentResult();
  if (card.task.settled || !result?.sheet.rows.length) return go("text", { replace: true });
  showReview(result.sheet, { title: "Your text", back: "#/text", action: byId("copy-reviewed") });
}

export function startDesk() {
  offerLanguages(update);
  offerSwapping(update);
  watchTyping(text, server.limits.frontendTimeout, outdate, update);
  text.addEventListener("input", () => fitHeight(text));
  watchOptions(outdate, update);
  news.addEventListener("key", () => (currentView().name === "review" ? (isDue = true) : update()));
  card.task.addEventListener("settled", () => explain(currentResult()?.sheet));
  card.task.addEventListener("cleared", () => {
    explain(null);
    dropOutdatedComparison();
  });
  copyOnClick(byId("copy-reviewed"), () => currentResult().marked().textContent);
  whenShown("review", (job) => job || review());
  whenShown("text", () => {
    offerFormality(languages().target);
    if (isDue) return update();
    if (card.task.settled) return;
    redraw();
    explain(currentResult()?.sheet);
  });
  addEventListener("beforeunload", (event) => hasUnstoredCorrections() && event.preventDefault());
}
