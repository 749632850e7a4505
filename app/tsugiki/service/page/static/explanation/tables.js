// An explanation's rules and feature scores.

import { arrowKeys, html } from "../common/dom.js";
import { readable } from "./words.js";

function table(name, caption, headings, rows) {
  const head = html("tr", {}, ...headings.map((heading) => html("th", { scope: "col" }, heading)));
  const parts = [html("caption", {}, caption), html("thead", {}, head), html("tbody", {}, ...rows)];
  return html("table", { class: name }, ...parts);
}

export const sideOf = (text) => readable(text) || "∅";

/** Return the `table`, and its `rows` in the order of the rules. */
export function ruleTable({ rules, source, target }) {
  const rows = rules.map((rule) =>
    html(
      "tr",
      {},
      html("td", { lang: source }, sideOf(rule.source)),
      html("td", { lang: target }, sideOf(rule.target)),
      html("td", { class: "note" }, rule.kind),
    ),
  );
  arrowKeys(rows.map((row) => [row]));
  return { table: table("rules", "Rules", ["Source", "Output", "From"], rows), rows };
}

const figure = (number) =>
  number
    .toFixed(2)
    .replace(/^-(?=0\.00)/, "")
    .replace("-", "−");

/** The features that count, the weightiest first. */
export function featureTable({ features, weights, score }) {
  const terms = Object.entries(features)
    .map(([name, value]) => ({ name, value, weight: weights[name], product: value * weights[name] }))
    .filter((term) => term.product)
    .sort((a, b) => Math.abs(b.product) - Math.abs(a.product));
  const rows = terms.map(({ name, value, weight, product }) => {
    const bar = html("span", { class: product < 0 ? "bar loss" : "bar" });
    bar.style.width = `${Math.abs(product / terms[0].product) * 100}%`;
    const cells = [figure(value), figure(weight), figure(product), bar].map((cell) => html("td", {}, cell));
    return html("tr", {}, html("th", { scope: "row" }, name.replaceAll("_", " ")), ...cells);
  });
  return table("features", `Score ${figure(score)}`, ["Feature", "Value", "Weight", "Product"], rows);
}
