// The explain view: which sentence it shows, and what lights up with each word.

import { showFor, titleOf } from "./backends.js";
import { drawDiagram } from "./diagram.js";
import { byId, html, offer } from "./dom.js";
import { featureTable, ruleTable, sideOf } from "./tables.js";
import { readable } from "./words.js";

const [view, picker] = ["explanation", "sentence"].map(byId);
const radios = new Map();
let sentences = [];

/** The `sources`, `targets` and `rules`, by index, that go with a word or a rule. */
function relatives({ alignment, rules }, { source, target, rule }) {
  if (rule !== undefined) {
    return {
      sources: rules[rule]?.source_tokens ?? [],
      targets: rules[rule]?.target_tokens ?? [],
      rules: [rule],
    };
  }
  const links = alignment.filter((link) => link[0] === source || link[1] === target);
  const covers = (each) => each.source_tokens.includes(source) || each.target_tokens.includes(target);
  return {
    sources: source === undefined ? links.map((link) => link[0]) : [source],
    targets: target === undefined ? links.map((link) => link[1]) : [target],
    rules: rules.flatMap((each, at) => (covers(each) ? [at] : [])),
  };
}

function ruleInWords(sentence, { source, target, kind }) {
  const sides = [
    html("b", { lang: sentence.source }, sideOf(source)),
    html("b", { lang: sentence.target }, sideOf(target)),
  ];
  return html("span", {}, "Rule: ", sides[0], " → ", sides[1], ` (${kind}) `);
}

/** Draw what the explanation holds. Not every backend has rules, or a score made of features. */
function derivation(explanation) {
  const sentence = { ...explanation, rules: explanation.rules ?? [] };
  const hasRules = sentence.rules.length > 0;
  const hint = `Point at a word${hasRules ? " or a rule" : ""}, or Tab to it and use the arrow keys.`;
  const { drawing, words, links } = drawDiagram(sentence);
  const { table, rows } = ruleTable(sentence);
  const parts = [...words, ...rows.map((node, rule) => ({ node, rule }))];
  const caption = html("p", { class: "caption", role: "status" }, hint);

  let current;

  function light(part) {
    if (part === current) return;
    current = part;
    const { sources = [], targets = [], rules = [] } = part ? relatives(sentence, part) : {};
    const isLit = ({ source, target, rule, inserted }) =>
      sources.includes(source) ||
      targets.includes(target) ||
      (inserted ? [part?.rule] : rules).includes(rule);
    for (const each of parts) each.node.classList.toggle("lit", isLit(each));
    for (const { node, ends } of links) node.classList.toggle("lit", ends.every(isLit));
    const used = rules.map((at) => sentence.rules[at]).filter(Boolean);
    const idle = part && hasRules ? "No rule took this word: it was left out before decoding." : hint;
    caption.replaceChildren(...(used.length ? used.map((rule) => ruleInWords(sentence, rule)) : [idle]));
  }

  const lightFocused = () => light(parts.find((part) => part.node === document.activeElement));
  for (const part of parts) {
    // Not pointerenter: that also comes when the arrow keys scroll a word under a resting mouse.
    for (const type of ["pointermove", "focus"]) part.node.addEventListener(type, () => light(part));
    for (const type of ["pointerleave", "blur"]) part.node.addEventListener(type, lightFocused);
  }
  const figure = html("div", { class: "figure" }, html("div", { class: "diagram" }, drawing), caption);
  const hasFeatures = sentence.features && sentence.weights;
  const tables = [hasRules && table, hasFeatures && featureTable(sentence)].filter(Boolean);
  return [figure, ...(tables.length ? [html("div", { class: "tables" }, ...tables)] : [])];
}

function exactMatch({ exact_match: match, source, target }) {
  const sides = [html("p", { lang: source }, match.source), html("p", { lang: target }, match.target)];
  const note = "Exact match: the model's translation memory has this sentence, so no rule was needed.";
  return [html("div", { class: "match" }, html("p", { class: "note" }, note), ...sides)];
}

function draw() {
  const sentence = sentences[picker.selectedIndex];
  picker.lang = sentence?.source ?? "";
  if (sentence) view.replaceChildren(...(sentence.exact_match ? exactMatch(sentence) : derivation(sentence)));
  else
    view.replaceChildren(
      html("p", { class: "note" }, "A sentence's tree, word alignment and rules appear here."),
    );
}

picker.addEventListener("change", draw);

export function showSentences(found) {
  sentences = found;
  const label = ({ text }, at) => `${at + 1}. ${readable(text.replace(/(?<=^.{60}).+/su, "…"))}`;
  offer(
    picker,
    sentences.map((sentence, at) => [String(at), label(sentence, at)]),
  );
  picker.hidden = sentences.length < 2;
  draw();
}

/** Offer to explain any of these backends, and return the one that is chosen. */
export function chooseExplained(backends) {
  const makeRadio = (value) =>
    html("label", {}, html("input", { type: "radio", name: "explained", value }), ` ${titleOf(value)}`);
  showFor(backends, radios, byId("explained"), makeRadio);
  const offered = [...byId("explained").querySelectorAll("label:not([hidden]) input")];
  const chosen = offered.find((radio) => radio.checked) ?? offered[0];
  if (!chosen) throw new Error("The two models on this route share no backend. Choose another model.");
  chosen.checked = true;
  return chosen.value;
}
