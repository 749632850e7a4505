// The view of files. They have languages of their own, and any number may be under way.

import { byId, offer } from "../common/dom.js";
import { fileSize, reporting, say } from "../common/messages.js";
import { Task } from "../common/task.js";
import { currentView, go, whenShown } from "../common/views.js";
import { clearReview, showReview, showSentence } from "../review/view.js";
import { offerFormality } from "../settings/options.js";
import { news, otherTarget, server, signIn, sourceChoices, targetChoices } from "../settings/server.js";
import { Entry } from "./entry.js";
import { keep, kept } from "./keeping.js";

const [source, target, picker, earlier] = ["file-source", "file-target", "file", "update"].map(byId);
const [problem, downloadButton] = ["review-problem", "download-reviewed"].map(byId);
const opening = new Task({ area: byId("rows"), status: byId("review-loading"), problem });
let entries = [];

const list = {
  choices: () => ({ source: source.value, target: target.value }),
  changed: () =>
    keep(
      "files",
      entries.filter(({ id }) => id).map(({ name, id, fields }) => ({ name, id, fields })),
    ),
  remove(entry) {
    entries = entries.filter((each) => each !== entry);
    entry.node.remove();
    list.changed();
    picker.focus();
  },
};

function add(given) {
  entries.push(new Entry(given, list));
  byId("entries").prepend(entries.at(-1).node);
}

function take(files) {
  const [update] = earlier.files;
  earlier.value = ""; // it belongs to one file alone
  files.forEach((file, at) =>
    add({ name: file.name, order: { file, update: at ? undefined : update, ...list.choices() } }),
  );
}

const reviewed = () => entries.find(({ id }) => id && id === currentView().detail);

function review() {
  const entry = reviewed();
  if (!entry) return go("files", { replace: true });
  const place = { title: entry.name, back: "#/files", action: downloadButton };
  clearReview(place);
  opening.run(async (signal) => {
    await signIn();
    await entry.ended;
    signal.throwIfAborted();
    if (!entry.job) return go("files", { replace: true });
    const { source, target, model } = entry.job;
    const fields = {
      ...entry.fields,
      source,
      target,
      model: model?.split("+").find((name) => name === entry.fields.model),
    };
    const sheet = await entry.corrections.sheet(fields, signal);
    signal.throwIfAborted();
    showReview(sheet, place);
  });
}

function downloadReviewed() {
  const entry = reviewed();
  reporting(problem, async () => {
    try {
      await entry.download(downloadButton);
      say(byId("review-status"), `Downloaded ${entry.job.translatedName}.`);
    } catch (error) {
      const number = /^Sentence (\d+)/.exec(error.message)?.[1];
      if (number) showSentence(number - 1);
      throw error;
    }
  });
}

function offerDropping() {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!hasFiles(event) || event.target === earlier) return;
    event.preventDefault(); // the browser would leave the page for the file
    if (!["text", "files"].includes(currentView().name)) return;
    if (currentView().name === "text") go("files");
    take([...event.dataTransfer.files]);
  });
}

export function startFiles() {
  const { supportedFilesFormat: formats, fileSizeLimit } = server.limits;
  byId("size-limit").textContent = fileSize(fileSizeLimit);
  byId("formats").textContent = formats.join(" ");
  picker.accept = earlier.accept = formats.join(",");
  offer(source, [["auto", "Detect language"], ...sourceChoices()]);
  offer(target, [["", "Japanese or English"], ...targetChoices()]);
  const refresh = () => offerFormality(target.value || otherTarget(source.value));
  for (const select of [source, target]) select.addEventListener("change", refresh);
  picker.addEventListener("change", () => {
    take([...picker.files]);
    picker.value = ""; // so that the same file can be chosen again
  });
  offerDropping();
  downloadButton.addEventListener("click", downloadReviewed);
  news.addEventListener("key", () => {
    for (const entry of entries) if (entry.needsKey) entry.run();
    if (reviewed()) review();
  });
  whenShown("files", () => {
    refresh();
    signIn().catch(() => {}); // a file's entry will say what is wrong
    for (const entry of entries) entry.describe();
  });
  whenShown("review", (id) => id && review());
  addEventListener("hashchange", () => reviewed() || opening.reset());
  addEventListener("beforeunload", (event) => {
    const unsaved = entries.filter((entry) => entry.corrections?.isUndownloaded);
    for (const entry of unsaved) entry.corrections.keep();
    if (unsaved.length) event.preventDefault();
  });
  for (const given of kept("files") ?? []) add(given);
}
