// What an explanation says about its words.

const LITERAL = "\ue000";
const NUMBER = "\ue001";

/** Name the characters that stand for protected spans, which no font can draw. */
export const readable = (text) => text.replaceAll(LITERAL, "‹kept›").replaceAll(NUMBER, "‹number›");

/**
 * Return each preordered word's `text`, its source `token` (null for an inserted particle) and its `rule`.
 *
 * An explanation says which tokens each phrase took, but not where it stands among the preordered words.
 * So phrases with one possible place go first, and a repeated one goes nearest to its heads and dependents.
 */
export function preorderedWords({ preordered, rules, tokens }) {
  const words = preordered.map((text) => ({ text, token: null, rule: null }));
  const phrases = rules.map(({ source, source_tokens }, rule) => {
    const texts = source.split(" ");
    const starts = [...words.keys()].filter((start) =>
      texts.every((text, at) => preordered[start + at] === text),
    );
    return { rule, texts, starts, taken: source_tokens };
  });
  const distance = ({ taken }, start) => {
    const isKin = (token) => taken.some((own) => tokens[own].head === token || tokens[token].head === own);
    return words.reduce(
      (sum, { token }, at) => sum + (token !== null && isKin(token) ? Math.abs(at - start) : 0),
      0,
    );
  };
  while (phrases.length) {
    for (const each of phrases) {
      each.starts = each.starts.filter((start) =>
        each.texts.every((_, at) => words[start + at].rule === null),
      );
    }
    phrases.sort((a, b) => (a.starts.length > 1) - (b.starts.length > 1) || b.texts.length - a.texts.length);
    const phrase = phrases.shift();
    const [start] = phrase.starts.sort((a, b) => distance(phrase, a) - distance(phrase, b));
    if (start === undefined) continue;
    const waiting = [...phrase.taken];
    phrase.texts.forEach((text, at) => {
      const isToken =
        waiting.length === phrase.texts.length - at ||
        tokens[waiting[0]]?.word.toLowerCase().includes(text.toLowerCase());
      Object.assign(words[start + at], { rule: phrase.rule, token: isToken ? waiting.shift() : null });
    });
  }
  return words;
}

/** Describe an empty category in two short lines. */
export const emptyNotes = ({ type, role, person, confidence }) => [
  `${type === "T" ? "trace" : "dropped"} ${role}`,
  [person, `${Math.round(100 * confidence)}%`].filter(Boolean).join(" · "),
];
