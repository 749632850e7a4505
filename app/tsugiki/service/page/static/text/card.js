// A card that holds one translation: the page's own, or one backend's.

import { copyOnClick } from "../common/clipboard.js";
import { copyOf, html } from "../common/dom.js";
import { counted, dotted } from "../common/messages.js";
import { Task } from "../common/task.js";
import { translateText } from "./translating.js";

export class Card {
  /** Failures are shown in `problem`, or else in the card. */
  constructor(problem) {
    const { node, status, ...parts } = copyOf("result");
    Object.assign(this, parts, { node });
    const clear = () => this.show(null);
    this.task = new Task({ area: node, status, problem: problem ?? parts.problem, clear });
    copyOnClick(this.copy, async () => {
      await this.task.settled;
      return this.output.textContent;
    });
  }

  /** Return the reply, and show its draft meanwhile. */
  translate(text, fields, signal, progress) {
    return translateText(text, fields, signal, (share, draft) => {
      progress(share);
      this.show({ translatedText: draft }, fields.target);
    });
  }

  /** Show a reply of /translate, or nothing. */
  show(reply, language = "", remark = "") {
    this.output.textContent = reply?.translatedText ?? "";
    this.output.tabIndex = reply ? 0 : -1; // a keyboard scrolls only what has the focus
    this.output.lang = this.alternatives.lang = language;
    this.alternatives.replaceChildren(...(reply?.alternatives ?? []).map((text) => html("li", {}, text)));
    this.note.textContent = dotted(
      reply?.model && `Model ${reply.model}`,
      reply?.pivot && "through Japanese",
      reply?.fallbacks && `${counted(reply.fallbacks, "sentence")} by a statistical backend`,
      remark,
    );
  }
}
