// The form that adds a unit. Its languages serve an import too.

import { ask } from "../common/api.js";
import { offer } from "../common/dom.js";
import { reporting } from "../common/messages.js";
import { otherTarget, sourceChoices, targetChoices } from "../settings/server.js";
import { onSave } from "./units.js";

export function offerAdding(shelf) {
  const { adding, source, target, newText, newTranslation, search, problem } = shelf.parts;
  offer(source, sourceChoices());
  offer(target, targetChoices());
  const settle = (kept, other) => {
    if (other.value === kept.value) other.value = otherTarget(kept.value);
    [newText.lang, newTranslation.lang] = [source.value, target.value];
  };
  settle(source, target);
  source.addEventListener("change", () => settle(source, target));
  target.addEventListener("change", () => settle(target, source));
  newText.placeholder = newText.ariaLabel = `New ${shelf.kind.unit}`;
  onSave(adding, () =>
    reporting(problem, async () => {
      const body = { ...shelf.languages, text: newText.value, translation: newTranslation.value };
      await ask(`${shelf.path}/units`, { body });
      search.value = "";
      for (const [field, sent] of [
        [newText, body.text],
        [newTranslation, body.translation],
      ]) {
        if (field.value === sent) field.value = "";
      }
      newText.focus();
      shelf.changed("Added.", { relist: true });
    }),
  );
}
