// The panel "Why this translation": which sentence and backend it explains. Closed, it asks for nothing.

import { ask } from "../common/api.js";
import { byId, html, offer } from "../common/dom.js";
import { Task } from "../common/task.js";
import { route } from "../settings/models.js";
import { backendsOf, showFor, titleOf } from "../text/backends.js";
import { fieldsOf } from "../text/comparison.js";
import { drawExplanation } from "./derivation.js";

const [panel, view, picker, choice] = ["why", "explanation", "sentence", "explained"].map(byId);
const radios = new Map();
let sheet = null;

const clear = () =>
  view.replaceChildren(
    html("p", { class: "note" }, "A sentence's tree, word alignment and rules appear here."),
  );
const task = new Task({ area: view, status: byId("why-status"), problem: byId("why-problem"), clear });

/** Offer to explain any of these backends, and return the one that is chosen. */
function chooseBackend(backends) {
  const makeRadio = (value) =>
    html("label", {}, html("input", { type: "radio", name: "explained", value }), ` ${titleOf(value)}`);
  showFor(backends, radios, choice, makeRadio);
  const offered = [...choice.querySelectorAll("label:not([hidden]) input")];
  const chosen = offered.find((radio) => radio.checked) ?? offered[0];
  chosen.checked = true;
  return chosen.value;
}

export function outdateExplanation() {
  sheet = null;
  task.outdate();
}

/** Explain the chosen sentence of a review's sheet, or nothing. */
export function explain(given) {
  sheet = given;
  const rows = (panel.open && sheet?.rows) || [];
  offer(
    picker,
    rows.map(({ at, source }) => [String(at), `${at + 1}. ${source.replace(/(?<=^.{60}).+/su, "…")}`]),
  );
  [picker.hidden, choice.hidden] = [rows.length < 2, !rows.length];
  if (!rows.length) return task.reset();
  const { fields } = sheet;
  picker.lang = fields.source;
  const backend = chooseBackend(["auto", ...backendsOf(route(fields.source, fields.target))]);
  const body = { q: rows[picker.selectedIndex].source, ...fields, ...fieldsOf(backend), explain: true };
  task.run(async (signal) => {
    const { sentences } = await ask("translate", { body, signal });
    view.replaceChildren(
      ...sentences.map((sentence) => drawExplanation(sentence, titleOf(sentence.backend))),
    );
  });
}

panel.addEventListener("toggle", () => explain(sheet));
for (const node of [picker, choice, byId("preorder")]) node.addEventListener("change", () => explain(sheet));
