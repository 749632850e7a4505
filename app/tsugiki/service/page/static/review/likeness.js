// Comparing two sentences word by word. Each character of Japanese or Chinese counts as a word.

import { html } from "../common/dom.js";

const TOKEN = /[\p{sc=Latin}\p{N}]+|\s+|./gsu;
const FEATURE = /[\p{sc=Latin}]+|(?=([\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー]{2}))./gu;
const MOST_CELLS = 250_000;

/** A sentence's words, or its pairs of neighbouring characters. Numbers do not count. */
export const featuresOf = (text) =>
  new Set([...text.toLowerCase().matchAll(FEATURE)].map((found) => found[1] ?? found[0]));

/** The share of their features that two sentences have in common. */
export function likeness(ours, theirs) {
  let shared = 0;
  for (const feature of ours) shared += theirs.has(feature);
  return (2 * shared) / (ours.size + theirs.size || 1);
}

/** Return nodes that show `older`, with what `newer` lacks struck out and what it adds underlined. */
export function differences(older, newer) {
  const [old, now] = [older, newer].map((text) => text.match(TOKEN) ?? []);
  if (old.length * now.length > MOST_CELLS) return [html("del", {}, older), html("ins", {}, newer)];
  // common[i][j] is the length of the longest common subsequence of old[i:] and now[j:].
  const common = Array.from({ length: old.length + 1 }, () => new Uint16Array(now.length + 1));
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = now.length - 1; j >= 0; j--) {
      common[i][j] =
        old[i] === now[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const runs = [];
  for (let [i, j] = [0, 0]; i < old.length || j < now.length;) {
    const isGone = j === now.length || (i < old.length && common[i + 1][j] >= common[i][j + 1]);
    const tag = old[i] === now[j] ? "span" : isGone ? "del" : "ins";
    if (runs.at(-1)?.tag !== tag) runs.push({ tag, text: "" });
    runs.at(-1).text += tag === "ins" ? now[j] : old[i];
    [i, j] = [i + (tag !== "ins"), j + (tag !== "del")];
  }
  return runs.map(({ tag, text }) => html(tag, {}, text));
}
