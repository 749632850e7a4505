// One file in the list: its progress, its result, and what can be done with it.

import { ask, persist } from "../common/api.js";
import { copyOf } from "../common/dom.js";
import { counted, dotted, figures, fileSize, reporting, say } from "../common/messages.js";
import { go } from "../common/views.js";
import { pairName } from "../settings/server.js";
import { Corrections } from "./corrections.js";
import { fieldsOf, follow, mended, send } from "./sending.js";

function timeLeft(seconds) {
  if (!seconds) return "";
  return `about ${seconds < 60 ? counted(seconds, "second") : counted(Math.round(seconds / 60), "minute")} left`;
}

// A failure does not matter, since a job expires.
const discard = (id) => id && ask(`documents/${id}`, { method: "DELETE" }).catch(() => {});

export class Entry {
  job = null; // once it is done
  corrections = null;
  needsKey = false;
  #parts = copyOf("entry");
  #running = new AbortController();
  #order;
  #list;

  /** It begins with an `order`, or with a job's `id` and `fields`. `list` is the one in view.js. */
  constructor({ name, id, fields, order }, list) {
    const { node, title, review, download, remove, problem } = this.#parts;
    Object.assign(this, { node, name, id, fields });
    [this.#order, this.#list] = [order, list];
    node.ariaLabel = title.textContent = name;
    review.addEventListener("click", () => go(`review/${this.id}`));
    download.addEventListener("click", () => reporting(problem, () => this.download(download)));
    remove.addEventListener("click", () => this.#remove());
    this.run();
  }

  /** Send the file if it has not been sent, and follow its job. */
  run() {
    this.#running.abort();
    const { signal } = (this.#running = new AbortController());
    this.needsKey = false;
    this.#show(this.id ? "Looking for it…" : `Sending ${fileSize(this.#order.file.size)}…`, null);
    const report = (message) => say(this.#parts.problem, message);
    this.ended = persist(() => this.#translate(signal), report, signal).catch(
      (error) => signal.aborted || this.#fail(error),
    );
  }

  async download(button) {
    if (button.ariaBusy === "true") return;
    button.ariaBusy = "true";
    await this.corrections.download(this.job.translatedName).finally(() => (button.ariaBusy = "false"));
  }

  /** Say what was done to the file, and since. */
  describe() {
    if (!this.job) return;
    const [{ model, counts }, corrected] = [this.job, this.corrections.count];
    const notes = [
      pairName(this.job),
      model && `model ${model}`,
      `${counted(counts.translated, "sentence")} translated`,
      counts.memory && `${figures(counts.memory)} from memory`,
      counts.left && `${figures(counts.left)} left unchanged`,
      corrected && `${figures(corrected)} corrected`,
    ];
    this.#show(dotted(...notes));
  }

  async #translate(signal) {
    for (;;) {
      if (!this.id) {
        this.fields ??= await fieldsOf(this.#order);
        this.id = (await send(this.#order, this.fields, signal)).id;
        this.#list.changed();
      }
      const job = await follow(this.id, signal, ({ status, progress, secondsRemaining }) => {
        if (status === "queued") this.#show("Waiting for its turn…", null);
        else
          this.#show(
            dotted(`Translating: ${Math.floor(100 * progress)}%`, timeLeft(secondsRemaining)),
            progress,
          );
      });
      if (job.status === "done") {
        [this.job, this.corrections] = [job, new Corrections(job.id)];
        return this.describe();
      }
      this.#dropJob();
      this.fields = mended(this.#order, this.fields, job);
    }
  }

  #dropJob() {
    discard(this.id);
    this.id = null;
    this.#list.changed();
  }

  /** A `share` shows the bar: null, if it is not known how much is done. */
  #show(words, share) {
    const { status, meter, review, download, remove, problem } = this.#parts;
    say(problem);
    status.textContent = words;
    meter.hidden = share === undefined;
    if (share) meter.value = share;
    else meter.removeAttribute("value");
    download.hidden = !this.job;
    review.hidden = !(this.job?.counts.translated || this.job?.counts.memory);
    remove.textContent = meter.hidden ? "Remove" : "Cancel";
  }

  #fail({ message, actions, needsKey, status }) {
    this.needsKey = needsKey || status === 404; // another owner's key finds no job
    if (status === 404 && this.#order) this.#dropJob();
    if (!this.id) this.fields = null;
    const again = () => {
      if (!this.id) Object.assign(this.#order, this.#list.choices());
      this.run();
    };
    const canRepeat = !needsKey && (this.#order || (this.id && status !== 404));
    this.#show("");
    say(this.#parts.problem, message, { ...actions, ...(canRepeat && { "Try again": again }) });
  }

  #remove() {
    if (!this.#parts.meter.hidden) {
      this.#running.abort();
      this.#dropJob();
      return this.#fail({ message: "Cancelled." });
    }
    if (
      this.corrections?.isUndownloaded &&
      !confirm(`Remove ${this.name}? You have not downloaded its latest corrections.`)
    )
      return;
    this.corrections?.forget();
    discard(this.id);
    this.#list.remove(this);
  }
}
