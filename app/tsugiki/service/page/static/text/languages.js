// The languages of the typed text. What the user chose stays, whatever is detected on the way.

import { ask } from "../common/api.js";
import { byId, offer } from "../common/dom.js";
import { languageOf, nameOf, otherTarget, server, sourceChoices, targetChoices } from "../settings/server.js";

const SAMPLE = /^.{0,2000}/su; // the server looks no further
const SURE = 90;

const [source, target] = ["source", "target"].map(byId);
let wanted; // the target, unless the text is in that language
let isWantedByUser = false;
let isSwapped = false; // a source that ⇄ set gives way to a text in another language
let detected = null;

/** The code of the text's language, or "auto" while it is not known. */
const sourceLanguage = () => (source.value === "auto" ? (detected ?? "auto") : source.value);

export const languages = () => ({ source: sourceLanguage(), target: target.value });

export const canSwap = () =>
  sourceLanguage() === "auto" || languageOf(target.value).targets.includes(sourceLanguage());

function refresh() {
  const from = languageOf(sourceLanguage());
  target.value = !from?.targets.length || from.targets.includes(wanted) ? wanted : otherTarget(from.code);
  source[0].textContent = source.value === "auto" && from ? `${from.name} (auto)` : "Detect language";
  byId("text").lang = from?.code ?? "";
  byId("terms").lang = [from?.code, target.value].find((code) => code && code !== "en") ?? "";
  byId("swap").title = canSwap() ? "Swap languages" : `Nothing translates into ${from.name}`;
}

export function offerLanguages(changed) {
  offer(source, [["auto", "Detect language"], ...sourceChoices()]);
  offer(target, targetChoices());
  const usual = server.limits.language.target.code;
  wanted = targetChoices().some(([code]) => code === usual) ? usual : target.value;
  refresh();
  source.addEventListener("change", () => {
    isSwapped = false;
    refresh();
    changed();
  });
  target.addEventListener("change", () => {
    [wanted, isWantedByUser] = [target.value, true];
    if (source.value === wanted) source.value = "auto";
    refresh();
    changed();
  });
}

async function likeliest(text, signal) {
  try {
    return text.trim() ? (await ask("detect", { body: { q: SAMPLE.exec(text.trim())[0] }, signal }))[0] : {};
  } catch (error) {
    if (source.value === "auto" || error.status !== 400) throw error;
    return {}; // the user has named the language
  }
}

/** Settle the languages for a text. Return a `remark` if they need one, and what the text `seems` to be in. */
export async function detect(text, signal) {
  const { language, confidence } = await likeliest(text, signal);
  signal.throwIfAborted();
  // A name in Latin letters, or a heading in kanji, may belong to any of the languages.
  const isTelling = language === "en" ? /[a-z]{2}/i.test(text) : source.value === "en" || text.length > 7;
  const isOther = source.value !== "auto" && language !== source.value && confidence >= SURE && isTelling;
  if (isOther && isSwapped) source.value = "auto";
  detected = confidence ? language : null;
  refresh();
  if (isOther && source.value !== "auto") {
    return { remark: `This looks like ${nameOf(language)}, not ${nameOf(source.value)}.`, seems: language };
  }
  if (target.value === wanted || !isWantedByUser || source.value !== "auto") return {};
  return {
    remark: `The text is in ${nameOf(wanted)} already, so it is translated into ${nameOf(target.value)}.`,
  };
}

export function setSource(language) {
  source.value = language;
  source.dispatchEvent(new Event("change"));
}

export const savedLanguages = () => [source.value, wanted, isWantedByUser, isSwapped];

export function restoreLanguages(saved) {
  [source.value, wanted, isWantedByUser, isSwapped] = saved;
  detected = null;
  refresh();
}

export function swapLanguages() {
  const from = sourceLanguage() === "auto" ? otherTarget(target.value) : sourceLanguage();
  restoreLanguages([target.value, from, false, true]);
}
