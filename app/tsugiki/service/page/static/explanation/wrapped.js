// A long sentence's words in lines that wrap, so that a word and its counterpart are in sight together.

import { arrowKeys, html } from "../common/dom.js";
import { classOf } from "./words.js";

/** Take the drawing's rows. Return a `node` for the source and the output, and a copy of their `words`. */
export function wrappedWords(rows) {
  const copies = [rows[0], rows.at(-1)].map(({ name, language, words }) => {
    const own = words.map((word) => ({ ...word, node: html("span", { class: classOf(word) }, word.text) }));
    const line = html("p", { lang: language }, ...own.map((word) => word.node));
    return {
      words: own,
      node: html("div", { "data-row": name }, html("span", { class: "note" }, name), line),
    };
  });
  arrowKeys(copies.map(({ words }) => words.map((word) => word.node)));
  const node = html("div", { class: "wrapped", hidden: "" }, ...copies.map((copy) => copy.node));
  return { node, words: copies.flatMap((copy) => copy.words) };
}
