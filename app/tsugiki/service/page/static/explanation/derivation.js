// How one sentence was translated, and what lights up with each word.

import { html } from "../common/dom.js";
import { drawDiagram } from "./diagram.js";
import { featureTable, ruleTable, sideOf } from "./tables.js";
import { readable } from "./words.js";
import { wrappedWords } from "./wrapped.js";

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

function sides({ source, target }, from, into) {
  return [html("b", { lang: source }, sideOf(from)), " → ", html("b", { lang: target }, sideOf(into))];
}

/** Name a word's counterparts and its rules, which may both be out of sight. */
function inWords(sentence, { sources, targets, rules }) {
  const spelled = (places, words) =>
    [...new Set(places)]
      .sort((a, b) => a - b)
      .map((at) => words[at])
      .join(" ");
  const from = spelled(
    sources,
    sentence.tokens.map(({ word }) => word),
  );
  const used = rules.map((at) => sentence.rules[at]).filter(Boolean);
  const lines = used.map((rule) => [
    "Rule: ",
    ...sides(sentence, rule.source, rule.target),
    ` (${rule.kind})`,
  ]);
  if (sentence.rules.length && !used.length)
    lines.push(["No rule took this word: it was left out before decoding."]);
  if (sources.length || targets.length)
    lines.unshift(sides(sentence, from, spelled(targets, sentence.target_tokens)));
  return lines.map((line) => html("span", {}, ...line));
}

/** A drawing that is wider than its place scrolls, and its words are then given in wrapped lines as well. */
function figureOf(sentence, caption) {
  const { drawing, rows, links } = drawDiagram(sentence);
  const wrapped = wrappedWords(rows);
  const frame = html("div", { class: "diagram", tabindex: -1 }, drawing);
  new ResizeObserver(() => {
    requestAnimationFrame(() => (wrapped.node.hidden = frame.scrollWidth <= frame.clientWidth));
  }).observe(frame);
  const figure = html("div", { class: "figure" }, wrapped.node, frame, caption);
  return { figure, frame, links, words: [...rows.flatMap((row) => row.words), ...wrapped.words] };
}

/** Draw what the explanation holds. Not every backend has rules, or a score made of features. */
function derivation(explanation) {
  const sentence = { ...explanation, rules: explanation.rules ?? [] };
  const hasRules = sentence.rules.length > 0;
  const hint = `Point at a word${hasRules ? " or a rule" : ""}, or Tab to it and use the arrow keys.`;
  const caption = html("p", { class: "caption", role: "status" }, hint);
  const { figure, frame, links, words } = figureOf(sentence, caption);
  const { table, rows } = ruleTable(sentence);
  const parts = [...words, ...rows.map((node, rule) => ({ node, rule }))];

  let current;

  function light(part) {
    if (part === current) return;
    current = part;
    const found = part ? relatives(sentence, part) : { sources: [], targets: [], rules: [] };
    const isLit = ({ source, target, rule, inserted }) =>
      found.sources.includes(source) ||
      found.targets.includes(target) ||
      (inserted ? [part?.rule] : found.rules).includes(rule);
    for (const each of parts) each.node.classList.toggle("lit", isLit(each));
    for (const { node, ends } of links) node.classList.toggle("lit", ends.every(isLit));
    caption.replaceChildren(...(part ? inWords(sentence, found) : [hint]));
    const first = part && !frame.contains(part.node) && words.find(isLit);
    if (first) frame.scrollLeft = first.x - frame.clientWidth / 2;
  }

  const lightFocused = () => light(parts.find((part) => part.node === document.activeElement));
  for (const part of parts) {
    // Not pointerenter: that also comes when the arrow keys scroll a word under a resting mouse.
    for (const type of ["pointermove", "focus"]) part.node.addEventListener(type, () => light(part));
    for (const type of ["pointerleave", "blur"]) part.node.addEventListener(type, lightFocused);
  }
  const tables = [
    hasRules && table,
    sentence.features && sentence.weights && featureTable(sentence),
    sentence.rescoring &&
      html(
        "details",
        { class: "ranking" },
        html("summary", {}, "Ranking among the best candidates"),
        featureTable(sentence.rescoring),
      ),
  ].filter(Boolean);
  return [figure, ...(tables.length ? [html("div", { class: "tables" }, ...tables)] : [])];
}

function unit(note, { source, target }, match) {
  const lines = [html("p", { lang: source }, match.source), html("p", { lang: target }, match.target)];
  return html("div", { class: "match" }, html("p", { class: "note" }, note), ...lines);
}

/** What decided the result, beside its rules and scores. */
function facts({ model, kind, refused = [], faults = [], memory }, backend) {
  const notes = [
    `${backend}, with the model ${model}.`,
    kind && `Kind of text: ${kind}.`,
    memory && `Similar units of the memory that were consulted: ${memory.hints.length}.`,
    refused.length &&
      `A translation that scored higher was passed over: ${[...new Set(refused)].join("; ")}.`,
    faults.length && `This translation fails a check: ${faults.join("; ")}.`,
  ];
  return html("p", { class: "facts note" }, readable(notes.filter(Boolean).join(" ")));
}

/** Draw one of a reply's `sentences`. `backend` is what to call the backend that translated it. */
export function drawExplanation(sentence, backend) {
  const match = sentence.memory?.match;
  const parts = sentence.exact_match
    ? [
        unit(
          "Exact match: a translation memory has this sentence, so no rule was needed.",
          sentence,
          sentence.exact_match,
        ),
      ]
    : [
        facts(sentence, backend),
        ...(match ? [unit(`The wording of this ${match.percent}% match was kept.`, sentence, match)] : []),
        ...derivation(sentence),
      ];
  return html("div", { class: "derivation" }, ...parts);
}
