// What an explanation says about its words.

const LITERAL = "\ue000";
const NUMBER = "\ue001";

/** Name the characters that stand for protected spans, which no font can draw. */
export const readable = (text) => text.replaceAll(LITERAL, "‹kept›").replaceAll(NUMBER, "‹number›");

/**
 * Return each preordered word's `text`, its source `token` (null for an inserted particle) and its `rule`.
 * The phrases cover the preordered words once each, and say which tokens they took.
 */
export function preorderedWords({ preordered, rules, tokens }) {
  const words = preordered.map((text) => ({ text, token: null, rule: null }));
  rules.forEach(({ source, source_tokens }, rule) => {
    const phrase = source.split(" ");
    const fits = (_, start) =>
      phrase.every((text, at) => words[start + at]?.text === text && words[start + at].rule === null);
    const start = words.findIndex(fits);
    if (start < 0) return;
    const waiting = [...source_tokens];
    words.slice(start, start + phrase.length).forEach((word, at) => {
      const isToken =
        waiting.length === phrase.length - at ||
        tokens[waiting[0]]?.word.toLowerCase().includes(word.text.toLowerCase());
      Object.assign(word, { rule, token: isToken ? waiting.shift() : null });
    });
  });
  return words;
}

/** Describe an empty category in two short lines. */
export const emptyNotes = ({ type, role, person, confidence }) => [
  `${type === "T" ? "trace" : "dropped"} ${role}`,
  [person, `${Math.round(100 * confidence)}%`].filter(Boolean).join(" · "),
];
