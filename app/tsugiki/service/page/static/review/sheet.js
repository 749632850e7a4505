// The sentences under review, and what the user has done to each.

// A confidence is the chrF to be expected, and that runs lower in Japanese.
const DOUBTFUL_BELOW = { ja: 30, en: 45 };
const MOST_UNSURE = 0.25; // of a long text, since a mark on every sentence shows nothing
const SHORT = 5; // sentences

function leastSure(rows, target) {
  const ranked = rows.map((row) => row.confidence).sort((one, other) => one - other);
  return Math.min(
    DOUBTFUL_BELOW[target],
    ranked[Math.max(SHORT, Math.floor(MOST_UNSURE * rows.length))] ?? 100,
  );
}

/**
 * A row has the server's keys, and these: its place `at`, the wording that was `served`, its `text` now,
 * and whether that `isEdited`, `isConfirmed` and `isStored`. The sheet sends "row" when one changes.
 */
export class Sheet extends EventTarget {
  start = 0; // the row at which the review opens
  #leastSure;

  /** `fields` are those of the request that gave the rows. */
  constructor(rows, fields) {
    super();
    this.fields = fields;
    this.#leastSure = leastSure(rows, fields.target);
    this.rows = rows.map((row, at) => ({
      ...row,
      at,
      served: row.translation,
      text: row.translation,
      isUnsure: row.confidence < this.#leastSure,
    }));
  }

  change(row, changes) {
    this.dispatchEvent(new CustomEvent("row", { detail: Object.assign(row, changes) }));
  }

  edit(row, text) {
    if (text === row.text) return;
    this.change(row, { text, isEdited: text !== row.translation, isConfirmed: false, isStored: false });
  }

  /** Give a row that the user has not touched a new translation, with the server's review of it. */
  renew(row, translation, { origin, match, unknown_words, confidence }) {
    const isUnsure = confidence < this.#leastSure;
    this.change(row, {
      translation,
      text: translation,
      origin,
      match,
      unknown_words,
      confidence,
      isUnsure,
      alternatives: null,
    });
  }

  /** The fields by which one sentence is translated again, in the register that it has in its text. */
  fieldsFor(row) {
    return {
      ...this.fields,
      formality: { polite: "more", plain: "less" }[row.register] ?? this.fields.formality,
    };
  }
}

export const isUntouched = (row) => !row.isEdited && !row.isConfirmed;

export const isDoubtful = (row) =>
  isUntouched(row) && row.origin !== "memory" && (row.isUnsure || row.unknown_words.length > 0);

/** How to mark a row: a `kind` for its style, a short `label`, and the `reason`. */
export function markOf(row) {
  if (row.isConfirmed) return { kind: "confirmed", label: "✓ Confirmed", reason: "You have confirmed it." };
  if (row.isEdited)
    return { kind: "edited", label: "Edited", reason: "You have changed it, and not confirmed it." };
  if (row.origin === "memory")
    return { kind: "memory", label: "100% match", reason: "It comes from the memory." };
  const close = row.match && `${row.match.percent}% match`;
  if (isDoubtful(row)) {
    const unknown = row.unknown_words.join(", ");
    const reason = unknown ? `The model does not know: ${unknown}` : "The model is unsure of this sentence.";
    return { kind: "doubtful", label: close ? `Check ${close}` : "Check", reason };
  }
  if (close)
    return { kind: "fuzzy", label: close, reason: "It is adapted from a similar sentence in the memory." };
  return { kind: "machine", label: "", reason: "Click to review this sentence." };
}
