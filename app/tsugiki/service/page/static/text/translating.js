// Translating a text of any length, with progress.

import { ask } from "../common/api.js";
import { server } from "../settings/server.js";

const ALTERNATIVES = 3;
const [SMALLEST, LARGEST] = [600, 10_000]; // characters in a part
const QUICK = 1500; // milliseconds; after a part that took less, the next is twice as large
const SENTENCE_END = /\n|[。！？][」』）]*|(?<=[a-z]{3})[.!?]["')]* (?=[A-Z"])/g;

/** Ask for a short text's translation, with its alternatives. */
export function translateWhole(q, fields, options) {
  const alternatives = Math.min(ALTERNATIVES, server.limits.alternativesLimit);
  return ask("translate", { body: { q, alternatives, ...fields }, ...options });
}

function endOfPart(text, earliest) {
  SENTENCE_END.lastIndex = earliest;
  return SENTENCE_END.test(text) ? SENTENCE_END.lastIndex : text.length;
}

/**
 * Return the reply for the whole text, and tell `progress` of the share done and the draft so far.
 *
 * A long text goes in parts, which fill the server's cache, and then whole. So the result is that of one
 * request, with one register, wherever the text was cut.
 */
export async function translateText(text, fields, signal, progress) {
  const drafts = [];
  for (let at = 0, size = SMALLEST; text.length > 2 * SMALLEST && at < text.length;) {
    const [end, started] = [endOfPart(text, at + size), performance.now()];
    progress(at / text.length, drafts.join(""));
    drafts.push((await translateWhole(text.slice(at, end), fields, { signal })).translatedText);
    const isQuick = performance.now() - started < QUICK;
    [at, size] = [end, isQuick ? Math.min(2 * size, LARGEST) : Math.max(Math.ceil(size / 2), SMALLEST)];
  }
  if (drafts.length) progress(0.99, drafts.join(""));
  return translateWhole(text, fields, { signal, ...(drafts.length && { seconds: 600 }) });
}
