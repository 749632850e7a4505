// The one translation that the page shows first, with the sentences to look at marked.

import { button, byId, html } from "../common/dom.js";
import { counted, dotted, figures } from "../common/messages.js";
import { go } from "../common/views.js";
import { isDoubtful } from "../review/sheet.js";
import { Card } from "./card.js";
import { reviewable } from "./corrections.js";

let shown = null;

const reviewButton = button("Review", () => review(), { class: "primary" });

export const card = new Card(byId("problem"));
export const currentResult = () => shown;

async function review(at = 0) {
  await card.task.settled;
  if (!shown?.sheet.rows.length) return byId("text").focus();
  shown.sheet.start = at;
  go("review");
}

/** A text of one sentence offers its alternatives at once. A longer one has them in its review. */
function choices({ sheet, reply }) {
  const [row, ...others] = sheet.rows;
  if (!row || others.length || reply.translatedText.trim() !== row.served) return [];
  const choose = (text) => {
    sheet.edit(row, text);
    redraw();
    card.output.focus();
  };
  return [row.served, ...(reply.alternatives ?? []).map((text) => text.trim())]
    .filter((text) => text !== row.text)
    .map((text) =>
      html(
        "li",
        {},
        button(text, () => choose(text), { title: "Use this translation" }),
      ),
    );
}

/** Show the translation as its review has left it. */
export function redraw() {
  if (!shown) return;
  const { sheet, reply, marked } = shown;
  const doubtful = sheet.rows.filter(isDoubtful).length;
  const recalled = sheet.rows.filter((row) => row.origin !== "machine").length;
  const edited = sheet.rows.filter((row) => row.isEdited).length;
  const remark = dotted(
    edited && `${figures(edited)} in your wording`,
    recalled && `${figures(recalled)} from memory`,
    doubtful && `${counted(doubtful, "sentence")} to check`,
  );
  card.show(reply, sheet.fields.target, remark);
  card.output.replaceChildren(marked());
  card.alternatives.replaceChildren(...choices(shown));
}

export function showResult(reply, fields) {
  shown = { reply, ...reviewable(reply, fields) };
  redraw();
}

card.task.addEventListener("cleared", () => (shown = null));
card.node.id = "translation";
card.node.ariaLabel = card.output.ariaLabel = "Translation";
card.output.dataset.placeholder = "Translation";
card.copy.before(reviewButton);
card.output.addEventListener("click", ({ target }) => {
  if (target.dataset.row && getSelection().isCollapsed && !card.task.settled)
    review(Number(target.dataset.row));
});
byId("desk").append(card.node);
