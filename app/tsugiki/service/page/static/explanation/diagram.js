// One drawing: the tree over the source words, then the preordered words and the output, joined by lines.

import { arrowKeys, svg } from "../common/dom.js";
import { classOf, emptyNotes, preorderedWords, readable } from "./words.js";

const GUTTER = 84; // for the rows' names
const LEVEL = 30; // between the tree's labels
const BOX = 30; // a word's height
const NOTE = 14; // a line under a word
const LINKS = 52; // between rows
const GAP = 8;
const SIZES = { word: 16, small: 12 }; // as in explanation.css

const ruler = document.createElement("canvas").getContext("2d");

function widthOf(text, size) {
  ruler.font = `${size}px ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}

const leavesOf = (node) => node.children?.flatMap(leavesOf) ?? [node];
const heightOf = (node) => (node.children ? 1 + Math.max(...node.children.map(heightOf)) : 0);

/** Each word has its `text`, and the `source` token, `target` token or `rule` that it stands for. */
function rowsOf(sentence) {
  const labels = new Map(leavesOf(sentence.constituents).map((leaf) => [leaf.token, leaf.label]));
  const empties = new Map(sentence.empty_categories.map((each) => [each.token, each]));
  const sources = sentence.tokens.map(({ word }, at) => {
    const empty = empties.get(at);
    return {
      text: empty ? `*${empty.type}*` : word,
      source: at,
      empty,
      label: labels.get(at),
      notes: empty && emptyNotes(empty),
    };
  });
  const preordered = (sentence.preordered ? preorderedWords(sentence) : []).map(({ text, token, rule }) =>
    token === null
      ? { text, rule, inserted: true }
      : { text: empties.has(token) ? sources[token].text : text, source: token, empty: empties.get(token) },
  );
  const targets = sentence.target_tokens.map((text, at) => ({ text, target: at }));
  return [
    { name: "Source", language: sentence.source, words: sources },
    ...(sentence.preordered ? [{ name: "Preordered", language: sentence.source, words: preordered }] : []),
    { name: "Output", language: sentence.target, words: targets },
  ];
}

/** Give each word its place, and return the drawing's size. Shorter rows are spread out under the longest. */
function arrange(rows, top) {
  for (const word of rows.flatMap((row) => row.words)) {
    word.text = readable(word.text);
    word.width = Math.max(BOX, widthOf(word.text, SIZES.word) + 16);
    const small = [word.label ?? "", ...(word.notes ?? [])].map((text) => widthOf(text, SIZES.small));
    word.room = Math.max(word.width, ...small) + GAP;
  }
  const needed = (row) => row.words.reduce((sum, word) => sum + word.room, 0);
  const width = Math.max(...rows.map(needed));
  let y = top;
  for (const row of rows) {
    const spare = (width - needed(row)) / row.words.length;
    let x = GUTTER;
    row.y = y;
    for (const word of row.words) {
      const bottom = y + BOX + (word.notes ? NOTE * word.notes.length + 4 : 0);
      Object.assign(word, { x: x + (word.room + spare) / 2, y, bottom });
      x += word.room + spare;
    }
    y = Math.max(y + BOX, ...row.words.map((word) => word.bottom)) + LINKS;
  }
  return { width: GUTTER + width, height: y - LINKS + 4 };
}

function drawTree(node, words, into) {
  const children = node.children?.map((child) => drawTree(child, words, into)) ?? [];
  const word = words[node.token];
  const x = word ? word.x : (children[0].x + children.at(-1).x) / 2;
  const y = word ? word.y - 7 : Math.min(...children.map((child) => child.y)) - LEVEL;
  for (const child of children) {
    const fork = y + LEVEL - 19;
    into.append(svg("path", { class: "branch", d: `M${x} ${y + 4}V${fork}H${child.x}V${child.y - 12}` }));
  }
  into.append(svg("text", { class: word ? "tag" : "phrase", x, y }, node.label));
  return { x, y };
}

function drawWord(word, language) {
  const { x, y, width, text, notes = [] } = word;
  return svg(
    "g",
    { class: classOf(word), role: "img", "aria-label": [text, ...notes].join(", "), lang: language },
    svg("rect", { x: x - width / 2, y, width, height: BOX, rx: 6 }),
    svg("text", { x, y: y + BOX / 2 + 6 }, text),
    ...notes.map((note, at) =>
      svg("text", { class: "tag", lang: "en", x, y: y + BOX + NOTE * (at + 1) }, note),
    ),
  );
}

function drawLink(upper, lower) {
  const middle = lower.y - LINKS / 2;
  const d = `M${upper.x} ${upper.bottom}C${upper.x} ${middle} ${lower.x} ${middle} ${lower.x} ${lower.y}`;
  return { node: svg("path", { class: "link", d }), ends: [upper, lower] };
}

/** Return the `drawing`, with its `links` and its `rows` of words. Each link and word has its `node`. */
export function drawDiagram(sentence) {
  const rows = rowsOf(sentence);
  const size = arrange(rows, heightOf(sentence.constituents) * LEVEL + 22);
  const tree = svg("g", {
    class: "tree",
    role: "img",
    "aria-label": readable(sentence.tree),
    lang: sentence.source,
  });
  drawTree(sentence.constituents, rows[0].words, tree);

  const aligned = new Set(sentence.alignment.map(String));
  const joined = (upper, lower) =>
    "target" in lower ? aligned.has(`${upper.source},${lower.target}`) : upper.source === lower.source;
  const links = rows
    .slice(1)
    .flatMap((row, above) =>
      row.words.flatMap((lower) =>
        rows[above].words.filter((upper) => joined(upper, lower)).map((upper) => drawLink(upper, lower)),
      ),
    );
  const drawnRows = rows.map(({ name, language, words, y }) =>
    svg(
      "g",
      { role: "group", "aria-label": name },
      svg("text", { class: "row-name", x: 0, y: y + BOX / 2 + 4, "aria-hidden": true }, name),
      ...words.map((word) => (word.node = drawWord(word, language))),
    ),
  );
  arrowKeys(rows.map((row) => row.words.map((word) => word.node)));
  const attributes = {
    width: size.width,
    viewBox: `0 0 ${size.width} ${size.height}`,
    role: "group",
    "aria-label": "Tree and word alignment",
  };
  const drawing = svg("svg", attributes, tree, ...links.map((link) => link.node), ...drawnRows);
  return { drawing, links, rows };
}
