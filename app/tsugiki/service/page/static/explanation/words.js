// What an explanation says about its words.

const LITERAL = /[\ue000\ue009]/g;
const NUMBERS = /[\ue001-\ue008]/g;

/** Name the characters that stand for protected spans, which no font can draw. */
export const readable = (text) => text.replaceAll(LITERAL, "‹kept›").replaceAll(NUMBERS, "‹number›");

/** Return each preordered word's `text`, its source `token` (null for an inserted particle) and its `rule`. */
export const preorderedWords = (sentence) =>
  sentence.preordered.map((text, at) => ({ text, ...sentence.preordered_links[at] }));

/** Describe an empty category in two short lines. */
export const emptyNotes = ({ type, role, person, confidence }) => [
  `${type === "T" ? "trace" : "dropped"} ${role}`,
  [person, `${Math.round(100 * confidence)}%`].filter(Boolean).join(" · "),
];

export const classOf = (word) => (word.empty ? "word empty" : word.inserted ? "word inserted" : "word");
