// The field in which one sentence is corrected, and the other wordings under it.

import { button, copyOf, fitHeight, html, isComposing } from "../common/dom.js";
import { say } from "../common/messages.js";
import { translateWhole } from "../text/translating.js";
import { missingCodes } from "./codes.js";
import { isDoubtful, markOf } from "./sheet.js";

const LINGER = 250; // milliseconds on a row before its alternatives are asked for

export class Editor {
  #parts = copyOf("editor");
  #closed = new AbortController();
  #sheet;
  #row;
  #offered = [];

  /** `moves` has what the keys do beyond this row: `confirm`, and `step`, which takes 1 or -1. */
  constructor(sheet, row, moves) {
    const { node, field, confirm } = this.#parts;
    [this.node, this.#sheet, this.#row] = [node, sheet, row];
    node.querySelector("ol").lang = field.lang = sheet.fields.target;
    field.ariaLabel = `Translation of sentence ${row.at + 1}: ${row.source}`;
    field.addEventListener("input", () => {
      sheet.edit(row, field.value);
      row.typed = field.value;
    });
    field.addEventListener("keydown", (event) => this.#press(event, moves));
    confirm.addEventListener("click", () => this.#confirm(moves));
    const timer = setTimeout(() => this.#askForAlternatives(), LINGER);
    this.#closed.signal.addEventListener("abort", () => clearTimeout(timer));
  }

  close() {
    this.#closed.abort();
  }

  focus() {
    const { field } = this.#parts;
    field.focus({ preventScroll: true });
    field.setSelectionRange(field.value.length, field.value.length);
  }

  draw() {
    const [{ field, choices, doubt }, row] = [this.#parts, this.#row];
    if (field.value !== row.text) field.value = row.text;
    fitHeight(field);
    doubt.textContent = isDoubtful(row) ? markOf(row).reason : "";
    if (!missingCodes(row, row.text).length) say(this.#parts.problem);
    const wordings = [
      ...(row.alternatives ?? []).map((text) => [text, ""]),
      [row.match && !missingCodes(row, row.match.target).length && row.match.target, "memory"],
      [row.served, "as first translated"],
      [row.translation, "as translated"],
      [row.typed, "as you typed it"],
    ];
    const isOther = ([text], at) =>
      text && text !== row.text && at === wordings.findLastIndex(([other]) => other === text);
    const offered = wordings.filter(isOther);
    if (String(offered) === String(this.#offered)) return;
    this.#offered = offered;
    choices.replaceChildren(
      ...offered.map(([text, origin], at) => {
        const choice = button(text, () => this.#choose(text), { title: `Ctrl+${at + 1}` });
        choice.append(html("span", { class: "note", lang: "en" }, origin));
        return html("li", {}, choice);
      }),
    );
  }

  #choose(text) {
    this.#sheet.edit(this.#row, text);
    this.focus();
  }

  #confirm(moves) {
    const missing = missingCodes(this.#row, this.#row.text);
    if (!missing.length) return moves.confirm();
    const { field, problem } = this.#parts;
    const insert = (code) => {
      field.setRangeText(code, field.selectionEnd, field.selectionEnd, "end");
      field.dispatchEvent(new Event("input"));
      field.focus();
      if (missingCodes(this.#row, field.value).length) this.#confirm(moves);
    };
    const actions = Object.fromEntries(missing.map((code) => [`Insert ${code}`, () => insert(code)]));
    say(problem, `The translation must keep ${missing.join(" ")}, which the file needs.`, actions);
  }

  /** An arrow leaves the field where it could go no further in it. */
  #isAtEdge(step) {
    const { field } = this.#parts;
    const isOneLine = field.scrollHeight < 2 * parseFloat(getComputedStyle(field).lineHeight);
    return isOneLine || field.selectionEnd === (step > 0 ? field.value.length : 0);
  }

  #press(event, moves) {
    if (isComposing(event) || event.shiftKey) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const choice =
      event.ctrlKey && !event.altKey && this.#offered[Number(/^Digit(\d)$/.exec(event.code)?.[1]) - 1];
    if (event.key === "Enter") this.#confirm(moves);
    else if (step && (event.altKey || this.#isAtEdge(step))) moves.step(step);
    else if (choice) this.#choose(choice[0]);
    else return;
    event.preventDefault();
  }

  async #askForAlternatives() {
    const [row, { signal }] = [this.#row, this.#closed];
    if (row.alternatives) return;
    // A memory's sentence has no alternatives, so the model is asked for its own.
    const fields = { ...this.#sheet.fieldsFor(row), exact_matches: row.origin !== "memory" };
    try {
      const reply = await translateWhole(row.source, fields, { signal });
      row.alternatives = [reply.translatedText, ...(reply.alternatives ?? [])].filter(
        (text) => !missingCodes(row, text).length,
      );
      this.draw();
    } catch (error) {
      if (!signal.aborted)
        this.#parts.doubt.textContent = `No alternatives could be fetched. ${error.message}`;
    }
  }
}
