// The review: source and translation sentence by sentence, with one sentence open for correction.

import { byId, isComposing, watchTyping } from "../common/dom.js";
import { counted, dotted, figures, say } from "../common/messages.js";
import { pairName } from "../settings/server.js";
import { confirmRow, whyNotStored } from "./confirming.js";
import { Editor } from "./editor.js";
import { Rows } from "./rows.js";
import { isDoubtful } from "./sheet.js";

const FILTERS = {
  all: () => true,
  doubtful: isDoubtful,
  open: (row) => !row.isConfirmed,
  matched: (row) => row.origin !== "machine",
};

const [list, filter, search, status] = ["rows", "row-filter", "row-search", "review-status"].map(byId);
let sheet = null;
let rows;
let listed = []; // the rows that pass the filter and the search
let open = null; // the `row` that is being corrected, and its `editor`
let action = null;

function count() {
  const [confirmed, doubtful] = [(row) => row.isConfirmed, isDoubtful].map(
    (test) => sheet.rows.filter(test).length,
  );
  byId("review-count").textContent = dotted(
    `${figures(confirmed)} of ${counted(sheet.rows.length, "sentence")} confirmed`,
    doubtful && `${figures(doubtful)} to check`,
  );
  Object.assign(byId("review-meter"), { max: sheet.rows.length, value: confirmed });
  byId("next-doubtful").disabled = !doubtful;
}

let isCountDue = false;

function changed({ detail: row }) {
  rows.draw(row);
  if (row === open?.row) open.editor.draw();
  if (isCountDue) return;
  isCountDue = true; // one correction may change thousands of rows
  queueMicrotask(() => {
    isCountDue = false;
    count();
  });
}

function close() {
  if (!open) return;
  const { row, editor } = open;
  open = null;
  editor.close();
  rows.nodeOf(row).ariaCurrent = null;
  rows.draw(row);
}

function edit(row, { focus = true } = {}) {
  close();
  const [node, editor] = [rows.nodeOf(row), new Editor(sheet, row, { confirm: confirmOpen, step })];
  [open, sheet.start, node.ariaCurrent] = [{ row, editor }, row.at, "true"];
  node.querySelector(".target").replaceChildren(editor.node);
  editor.draw();
  if (!focus) return;
  editor.focus();
  node.scrollIntoView({ block: "nearest" });
}

function step(by) {
  const next = listed[listed.indexOf(open.row) + by];
  if (next) edit(next);
}

/** The next listed row that passes a test, going round to the start. */
const nextThat = (test) => listed.find((row) => row.at > open?.row.at && test(row)) ?? listed.find(test);

function confirmOpen() {
  say(byId("review-problem"));
  confirmRow(sheet, open.row);
  const next = nextThat(FILTERS.open);
  if (next) edit(next);
  else action.focus();
}

function editNextDoubtful() {
  const next = nextThat(isDoubtful);
  if (next) edit(next);
}

function listRows() {
  const words = search.value.trim().toLowerCase();
  const has = (row) => `${row.source}\n${row.text}`.toLowerCase().includes(words);
  listed = sheet.rows.filter((row) => FILTERS[filter.value](row) && (!words || has(row)));
  close();
  rows.show(listed);
  byId("no-rows").hidden = listed.length > 0;
  if (listed.length) edit(listed.find((row) => row.at >= sheet.start) ?? listed[0], { focus: false });
}

/** Open the sentence of this place, whatever was being listed. */
export function showSentence(at) {
  [filter.value, search.value, sheet.start] = ["all", "", at];
  listRows();
  edit(sheet.rows[at]);
}

/** Empty the view, under a `title`. `back` is where its link leads. */
export function clearReview({ title, back }) {
  close();
  sheet?.removeEventListener("row", changed);
  sheet = null;
  list.replaceChildren();
  byId("review-title").textContent = title;
  byId("review-back").href = back;
  for (const node of [status, byId("review-problem"), byId("review-count")]) say(node);
  for (const node of document.querySelectorAll("#review .finish, #review-tools, #review-help"))
    node.hidden = true;
}

/** Review a sheet. The place's `action` is the button that gives the finished translation. */
export function showReview(given, place) {
  clearReview(place);
  [sheet, rows, action] = [given, new Rows(given, list), place.action];
  for (const node of [action, byId("review-tools"), byId("review-help")]) node.hidden = false;
  sheet.addEventListener("row", changed);
  const reason = whyNotStored(sheet);
  const storing = reason
    ? `Corrections are not stored for later, since ${reason}.`
    : `Confirming stores a sentence in the memory “${sheet.fields.memory ?? "default"}”.`;
  byId("review-storing").textContent = `${pairName(sheet.fields)}. ${storing}`;
  count();
  showSentence(sheet.start);
}

list.addEventListener("click", ({ target }) => {
  const row = sheet?.rows[target.closest(".row")?.dataset.row];
  if (row && row !== open?.row && getSelection().isCollapsed) edit(row);
});
byId("review").addEventListener("keydown", (event) => {
  if (!sheet || isComposing(event)) return;
  if (event.key === "F8") editNextDoubtful();
  else if (event.key === "Escape" && list.contains(event.target)) action.focus();
  else if (event.key === "Enter" && event.target === search && open) edit(open.row);
  else return;
  event.preventDefault();
});
byId("next-doubtful").addEventListener("click", editNextDoubtful);
filter.addEventListener("change", listRows);
watchTyping(
  search,
  200,
  () => {},
  () => sheet && listRows(),
);
