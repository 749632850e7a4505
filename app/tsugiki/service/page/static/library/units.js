// One unit of a memory or glossary in the list, where it can be changed or deleted.

import { ask } from "../common/api.js";
import { copyOf, isComposing } from "../common/dom.js";
import { reporting } from "../common/messages.js";
import { pairName } from "../settings/server.js";

/** Make Enter in a form's text areas submit it, and call `save` in place of sending it. */
export function onSave(form, save) {
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event) || !event.target.matches("textarea"))
      return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    await save();
    form.ariaBusy = "false";
  });
}

const drafts = new Map(); // unsaved changes by their unit's path, which outlast a search

export const hasDrafts = () => drafts.size > 0;

/** Return a unit's node. `path` leads to its collection's units, and `shelf` is told of changes. */
export function unitNode(unit, path, shelf) {
  const { node, form, text, translation, pair, save, undo, remove, problem } = copyOf("unit");
  const own = `${path}/${unit.id}`;
  [text.lang, translation.lang, pair.textContent] = [unit.source, unit.target, pairName(unit)];
  text.readOnly = translation.readOnly = shelf.isReadOnly;

  function show(sides) {
    if (sides) [text.value, translation.value] = [sides.text, sides.translation];
    const isChanged = text.value !== unit.text || translation.value !== unit.translation;
    if (isChanged) drafts.set(own, { text: text.value, translation: translation.value });
    else drafts.delete(own);
    save.hidden = undo.hidden = !isChanged;
    remove.hidden = isChanged || shelf.isReadOnly;
  }

  form.addEventListener("input", () => show());
  undo.addEventListener("click", () => {
    show(unit);
    translation.focus();
  });
  onSave(form, () =>
    reporting(problem, async () => {
      if (!drafts.has(own)) return;
      const body = { source: unit.source, target: unit.target, ...drafts.get(own) };
      const saved = await ask(own, { method: "PUT", body });
      drafts.delete(own);
      const nodes = saved.map((each) => unitNode(each, path, shelf));
      node.replaceWith(...nodes);
      nodes[0].querySelector("[data-part=translation]").focus();
      shelf.changed("Saved.");
    }),
  );
  remove.addEventListener("click", () =>
    reporting(problem, async () => {
      await ask(own, { method: "DELETE" });
      (node.nextElementSibling ?? node.previousElementSibling)?.querySelector("[data-part=remove]").focus();
      node.remove();
      shelf.deleted(unit);
    }),
  );
  show(drafts.get(own) ?? unit);
  return node;
}
