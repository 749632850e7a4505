// The typed text's translation as sentences to review. A correction lasts while its sentence is in the text.

import { html } from "../common/dom.js";
import { markOf, Sheet } from "../review/sheet.js";

const touched = new Map(); // rows that the user has changed or confirmed, by their keys

/** Return the `sheet` of a reply, and a function that gives its text as `marked` nodes. */
export function reviewable({ pieces }, fields) {
  const sheet = new Sheet(
    pieces.filter((piece) => typeof piece !== "string"),
    fields,
  );
  const [keys, seen] = [new Map(), new Map()];
  for (const row of sheet.rows) {
    seen.set(row.source, (seen.get(row.source) ?? 0) + 1);
    keys.set(row, JSON.stringify([fields.target, row.source, seen.get(row.source)]));
    const earlier = touched.get(keys.get(row));
    // What was stored comes back from the memory. An alternative goes when its translation does.
    if (earlier?.isEdited && !earlier.isStored && (earlier.typed || earlier.served === row.served)) {
      Object.assign(row, { text: earlier.text, typed: earlier.typed, isEdited: true });
    }
    if (earlier?.text === row.text)
      Object.assign(row, { isConfirmed: earlier.isConfirmed, isStored: earlier.isStored });
  }
  sheet.addEventListener("row", ({ detail: row }) => touched.set(keys.get(row), row));

  function marked() {
    const rows = sheet.rows.values();
    const nodes = document.createDocumentFragment();
    for (const piece of pieces) {
      const row = typeof piece === "string" ? null : rows.next().value;
      const mark = row && markOf(row);
      nodes.append(
        row ? html("span", { class: mark.kind, title: mark.reason, "data-row": row.at }, row.text) : piece,
      );
    }
    return nodes;
  }
  return { sheet, marked };
}

export const hasUnstoredCorrections = () =>
  [...touched.values()].some((row) => row.typed && row.isEdited && !row.isStored);
