// Work that fills one part of the page. New work replaces the old, so no late reply is ever shown.

import { persist } from "./api.js";
import { copyOf } from "./dom.js";
import { say } from "./messages.js";

const UNNOTICED = 700; // milliseconds before progress is shown
const LONG = 15_000; // with no progress, before the page says so

/** It sends "settled" whenever its work has ended, in any way, and "cleared" when its area is emptied. */
export class Task extends EventTarget {
  #running = new AbortController();
  #waiting = null;
  #timers = [];
  #bar = copyOf("progress");
  #area;
  #problem;
  #again;

  /** `clear`, if given, empties the `area`. Progress is shown in `status`, and failures in `problem`. */
  constructor({ area, status, problem, clear }) {
    super();
    [this.#area, this.#problem] = [area, problem];
    this.addEventListener("cleared", clear);
    status.append(this.#bar.node);
    this.#bar.cancel.addEventListener("click", () => {
      this.#fail("Cancelled.");
      problem.querySelector("button").focus();
    });
  }

  /** Resolves once what is shown is up to date, or has been cleared. */
  get settled() {
    return this.#waiting?.promise;
  }

  /** Give up the work under way, and mark what is shown as out of date. */
  outdate() {
    this.#halt();
    this.#area.ariaBusy = "true";
    this.#waiting ??= Promise.withResolvers();
  }

  /** Give up the work under way, and show nothing. */
  reset() {
    this.#clear();
    this.#finish();
  }

  /** Call `work` with a signal and a function that takes the share done. It must show its own result. */
  async run(work) {
    this.outdate();
    const { signal } = (this.#running = new AbortController());
    this.#again = () => this.run(work);
    this.#show(null);
    this.#timers.push(setTimeout(() => (this.#bar.node.hidden = false), UNNOTICED));
    const report = (message) => {
      this.#clear();
      say(this.#problem, message);
    };
    const progress = (share) => {
      say(this.#problem);
      this.#show(share);
    };
    try {
      await persist(() => work(signal, progress), report, signal);
      if (!signal.aborted) this.#finish();
    } catch (error) {
      if (!signal.aborted) this.#fail(error.message, error.needsKey ? {} : error.actions);
    }
  }

  #clear() {
    this.dispatchEvent(new Event("cleared"));
  }

  #show(share) {
    const { meter, label } = this.#bar;
    if (share === null) meter.removeAttribute("value");
    else meter.value = share;
    const words = (label.textContent = share === null ? "Working…" : `${Math.floor(100 * share)}%`);
    clearTimeout(this.#timers[0]);
    this.#timers[0] = setTimeout(() => (label.textContent = `${words} The server is slow to answer.`), LONG);
  }

  #halt() {
    this.#running.abort();
    this.#timers.splice(0).forEach(clearTimeout);
    this.#bar.node.hidden = true;
  }

  #finish(message, actions) {
    this.#halt();
    say(this.#problem, message, actions);
    this.#area.ariaBusy = "false";
    this.#waiting?.resolve();
    this.#waiting = null;
    this.dispatchEvent(new Event("settled"));
  }

  #fail(message, actions = { "Try again": this.#again }) {
    this.#clear();
    this.#finish(message, actions);
  }
}
