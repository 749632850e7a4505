// Translating a file.

import { ask } from "./api.js";
import { fields } from "./choices.js";
import { byId, html } from "./dom.js";

const [picker, earlier, status] = ["file", "update", "file-status"].map(byId);
let pending = new AbortController();

function report(content, isProblem = false) {
  status.replaceChildren(content);
  status.classList.toggle("problem", isProblem);
}

async function upload(file, sizeLimit) {
  pending.abort();
  const { signal } = (pending = new AbortController());
  report(`Translating ${file.name}…`);
  try {
    if (file.size > sizeLimit) {
      const [has, limit] = [file.size, sizeLimit].map((bytes) => bytes.toLocaleString("en"));
      throw new Error(`${file.name} has ${has} bytes, and this server takes ${limit}. Split it.`);
    }
    const chosen = { ...fields(), source: byId("source").value }; // the typed text's language is not the file's
    const body = new FormData();
    for (const [name, value] of Object.entries(chosen)) {
      if (value) body.set(name, typeof value === "string" ? value : JSON.stringify(value));
    }
    body.set("file", file);
    if (earlier.files.length) body.set("update", earlier.files[0]);
    earlier.value = ""; // it belongs to this file alone
    const { translatedFileUrl } = await ask("translate_file", { body, signal });
    // Behind a proxy, the server may not know the address by which it was reached.
    const href = translatedFileUrl.slice(translatedFileUrl.lastIndexOf("/download_file/") + 1);
    const language =
      [...byId("target")].find((option) => option.value === chosen.target)?.text ?? chosen.target;
    report(html("a", { href, download: "" }, `Download ${file.name} in ${language}`));
  } catch (error) {
    if (!signal.aborted) report(error.message, true);
  }
}

export function offerFiles({ supportedFilesFormat: formats, fileSizeLimit }) {
  byId("files").hidden = false;
  byId("formats").textContent = formats.join(" ");
  picker.accept = formats.join(",");
  picker.addEventListener("change", () => {
    if (picker.files.length) upload(picker.files[0], fileSizeLimit);
    picker.value = ""; // so that the same file can be chosen again
  });
}
