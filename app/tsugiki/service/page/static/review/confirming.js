// Confirming a sentence: it is stored in the memory, and the similar sentences below it follow.

import { ask, persist } from "../common/api.js";
import { byId } from "../common/dom.js";
import { counted, say } from "../common/messages.js";
import { server } from "../settings/server.js";
import { forMemory, missingCodes } from "./codes.js";
import { featuresOf, likeness } from "./likeness.js";
import { isUntouched } from "./sheet.js";

const SIMILAR = 0.5;
const BATCH = 16; // sentences

const [problem, status] = ["review-problem", "review-status"].map(byId);
const features = new WeakMap();
const due = new WeakMap(); // for each sheet that is following its corrections, the rows still to do
let storing = Promise.resolve(); // one at a time, so that a later correction is the newer unit

async function patiently(attempt) {
  let hasFailed = false;
  const found = await persist(attempt, (message) => {
    hasFailed = true;
    say(problem, message);
  });
  if (hasFailed) say(problem);
  return found;
}

/** Say why a sheet's corrections are not stored, if they are not. */
export function whyNotStored({ fields }) {
  if (server.isReadOnly) return "this API key is read-only";
  return fields.memory === "none" ? "no memory was chosen" : "";
}

function featuresOfRow(row) {
  if (!features.has(row)) features.set(row, featuresOf(row.source));
  return features.get(row);
}

/** Translate some rows again, and return how many of them changed. */
async function renew(sheet, batch) {
  const body = { q: batch.map((row) => row.source), ...sheet.fieldsFor(batch[0]), review: true };
  const before = batch.map((row) => row.text); // a later correction may reach a row first
  const { translatedText, segments } = await patiently(() => ask("translate", { body }));
  let changed = 0;
  batch.forEach((row, at) => {
    const [text, [review, ...others]] = [translatedText[at], segments[at]];
    if (
      !review ||
      others.length ||
      !isUntouched(row) ||
      row.text !== before[at] ||
      missingCodes(row, text).length
    )
      return;
    changed += text !== row.text;
    sheet.renew(row, text, review);
  });
  return changed;
}

/** Translate rows again, the nearest first. Those of a later correction join the queue. */
async function follow(sheet, rows, changed) {
  const isRunning = due.has(sheet);
  due.set(sheet, [...new Set([...rows, ...(due.get(sheet) ?? [])])]);
  if (isRunning) return;
  try {
    for (let queue; (queue = due.get(sheet).filter(isUntouched)).length;) {
      say(status, `Updating ${counted(queue.length, "similar sentence")}…`);
      const batch = queue.filter((row) => row.register === queue[0].register).slice(0, BATCH);
      due.set(
        sheet,
        queue.filter((row) => !batch.includes(row)),
      );
      changed += await renew(sheet, batch);
    }
    say(status, `Stored.${changed ? ` ${counted(changed, "sentence")} below followed.` : ""}`);
  } catch (error) {
    say(status);
    say(problem, `Similar sentences could not be updated. ${error.message}`);
  } finally {
    due.delete(sheet);
  }
}

/** Give the row's wording to its repeats below, and return how many of them changed. */
function repeat(sheet, row, below) {
  const match = { source: row.source, target: row.text, percent: 100 };
  const repeats = below.filter((other) => other.source === row.source);
  const changed = repeats.filter((other) => other.text !== row.text).length;
  for (const other of repeats)
    sheet.renew(other, row.text, { origin: "memory", match, unknown_words: [], confidence: 100 });
  return changed;
}

async function store(sheet, row, text) {
  const { source, target, memory } = sheet.fields;
  const body = { q: forMemory(row, row.source), s: forMemory(row, text), source, target, memory };
  try {
    await patiently(() => ask("suggest", { body }));
    if (row.text === text) sheet.change(row, { isStored: true });
    return true;
  } catch (error) {
    if (row.text === text) sheet.change(row, { isConfirmed: false });
    say(
      problem,
      `Sentence ${row.at + 1} keeps your wording, but was not stored in the memory. ${error.message}`,
    );
    return false;
  }
}

export async function confirmRow(sheet, row) {
  const { text, isStored } = row;
  sheet.change(row, { isConfirmed: true });
  const below = sheet.rows.slice(row.at + 1).filter(isUntouched);
  const changed = repeat(sheet, row, below);
  if (isStored || whyNotStored(sheet) || !forMemory(row, text)) return;
  if (!(await (storing = storing.then(() => store(sheet, row, text))))) return;
  const isSimilar = (other) =>
    other.source !== row.source && likeness(featuresOfRow(row), featuresOfRow(other)) >= SIMILAR;
  await follow(sheet, below.filter(isSimilar), changed);
}
