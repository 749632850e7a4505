// Importing a file into a memory or glossary, and exporting one.

import { download, upload } from "../common/api.js";
import { offer } from "../common/dom.js";
import { counted, figures, reporting, say } from "../common/messages.js";
import { checkSize } from "../settings/server.js";

function outcome({ added, unchanged, skipped }, name, noun) {
  const notes = [
    `Added ${counted(added, noun)} from ${name}.`,
    unchanged && `${figures(unchanged)} ${unchanged === 1 ? "was" : "were"} there already.`,
    ...Object.entries(skipped).map(([reason, count]) => `Left out ${figures(count)}: ${reason}.`),
  ];
  return notes.filter(Boolean).join(" ");
}

export function offerExchange(shelf) {
  const { importButton, file, exportButton, format, problem, status } = shelf.parts;
  offer(
    format,
    shelf.kind.formats.map((name) => [name, name.toUpperCase()]),
  );
  importButton.addEventListener("click", () => file.click());
  file.addEventListener("change", async () => {
    const [chosen] = file.files;
    file.value = ""; // so that the same file can be chosen again
    if (!chosen) return;
    say(status, `Importing ${chosen.name}…`);
    const isDone = await reporting(problem, async () => {
      checkSize(chosen);
      const reply = await upload(`${shelf.path}/import`, { file: chosen, ...shelf.languages });
      shelf.changed(outcome(reply, chosen.name, shelf.kind.unit), { relist: true });
    });
    if (!isDone) say(status);
  });
  exportButton.addEventListener("click", () =>
    reporting(problem, () =>
      download(`${shelf.path}/export?format=${format.value}`, `${shelf.name}.${format.value}`),
    ),
  );
}
