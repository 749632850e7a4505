// Making a new memory or glossary, and deleting one.

import { ask } from "../common/api.js";
import { counted, reporting } from "../common/messages.js";

export function offerCollections(shelf) {
  const [{ create, drop, problem }, { route, one, unit }] = [shelf.parts, shelf.kind];
  let name = ""; // one that was refused is offered again
  create.addEventListener("click", () =>
    reporting(problem, async () => {
      name = prompt(`A name for the new ${one}, of letters, digits, _ - and .`, name)?.trim() ?? "";
      if (!name) return;
      if (/^\.|[/\\]/.test(name)) throw new Error("A name cannot begin with a dot, or hold a slash.");
      await ask(`${route}/${encodeURIComponent(name)}`, { method: "PUT" });
      await shelf.list(name);
      shelf.changed(`To translate with “${name}”, choose it under “Memory, glossary and model”.`);
      name = "";
    }),
  );
  drop.addEventListener("click", () =>
    reporting(problem, async () => {
      const { name: dropped, units } = shelf.collection;
      if (!confirm(`Delete the ${one} “${dropped}” and its ${counted(units, unit)}? This cannot be undone.`))
        return;
      await ask(shelf.path, { method: "DELETE" });
      await shelf.list("default");
      shelf.changed(`Deleted the ${one} “${dropped}”.`);
    }),
  );
}
