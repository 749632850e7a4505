// The list of sentences. A browser lays out only the groups of rows that are in sight.

import { html } from "../common/dom.js";
import { forMemory } from "./codes.js";
import { differences } from "./likeness.js";
import { markOf } from "./sheet.js";

const GROUP = 40; // rows; review.css guesses a group's height from this

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Return a text's nodes, with its codes and unknown words marked. */
function marked(text, codes = [], unknown = []) {
  const wanted = [...codes, ...unknown].filter(Boolean).sort((one, other) => other.length - one.length);
  if (!wanted.length) return [text];
  const pieces = text.split(new RegExp(`(${wanted.map(escaped).join("|")})`));
  return pieces.map((piece, at) =>
    at % 2 ? html(codes.includes(piece) ? "code" : "mark", {}, piece) : piece,
  );
}

function sourceCell(row, { source, target }) {
  const cell = html(
    "div",
    { class: "source", lang: source },
    ...marked(row.source, row.codes, row.unknown_words),
  );
  const plain = row.match && forMemory(row, row.source);
  if (row.match && ![plain, row.source].includes(row.match.source)) {
    const [label, stored] = [
      html("span", { lang: "en" }, "In the memory: "),
      html("span", { lang: target }, row.match.target),
    ];
    cell.append(
      html("p", { class: "note" }, label, ...differences(row.match.source, plain), html("br"), stored),
    );
  }
  return cell;
}

export class Rows {
  #nodes = new Map();
  #sheet;
  #list;

  constructor(sheet, list) {
    [this.#sheet, this.#list] = [sheet, list];
  }

  nodeOf(row) {
    if (!this.#nodes.has(row)) {
      const cells = [
        html("span", { class: "number" }, String(row.at + 1)),
        html("div"),
        html("div", { class: "target" }),
        html("span", { class: "mark" }),
      ];
      this.#nodes.set(row, html("div", { role: "listitem", "data-row": row.at }, ...cells));
      this.draw(row);
    }
    return this.#nodes.get(row);
  }

  /** Bring a row's node up to date. The cell that holds the editor is left to that. */
  draw(row) {
    const node = this.nodeOf(row);
    const [[, source, target, badge], { kind, label, reason }] = [node.children, markOf(row)];
    node.className = `row ${kind}`;
    source.replaceWith(sourceCell(row, this.#sheet.fields));
    Object.assign(badge, { textContent: label, title: label && reason });
    if (node.ariaCurrent) return;
    target.replaceChildren(html("div", { lang: this.#sheet.fields.target }, ...marked(row.text, row.codes)));
  }

  show(rows) {
    const groups = [];
    for (let at = 0; at < rows.length; at += GROUP) {
      const nodes = rows.slice(at, at + GROUP).map((row) => this.nodeOf(row));
      groups.push(html("div", { class: nodes.length === GROUP ? "group" : "", role: "none" }, ...nodes));
    }
    this.#list.replaceChildren(...groups);
  }
}
