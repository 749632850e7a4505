// A file's review, and downloading the file with its corrections.

import { ask, download } from "../common/api.js";
import { Sheet } from "../review/sheet.js";
import { keep, kept } from "./keeping.js";

const KEEPING_PAUSE = 300; // milliseconds

export class Corrections {
  isUndownloaded = false;
  #changed; // the rows that differ from the server's, by their places
  #sheet;
  #timer;
  #id;

  constructor(id) {
    this.#id = id;
    this.#changed = new Map((kept(id) ?? []).map((row) => [row.at, row]));
  }

  /** How many sentences have another wording than the server gave them. */
  get count() {
    return [...this.#changed.values()].filter((row) => row.text !== row.served).length;
  }

  /** Return the file's sheet. `fields` are those by which it was translated. */
  async sheet(fields, signal) {
    if (this.#sheet) return this.#sheet;
    const { segments } = await ask(`documents/${this.#id}/segments`, { signal, seconds: 300 });
    this.#sheet = new Sheet(segments, fields);
    for (const [at, row] of this.#changed) this.#changed.set(at, Object.assign(this.#sheet.rows[at], row));
    this.#sheet.addEventListener("row", ({ detail: row }) => {
      this.#changed.set(row.at, row);
      this.isUndownloaded = true;
      this.#timer ??= setTimeout(() => this.keep(), KEEPING_PAUSE);
    });
    return this.#sheet;
  }

  keep() {
    clearTimeout(this.#timer);
    this.#timer = null;
    keep(this.#id, [...this.#changed.values()]);
  }

  forget() {
    clearTimeout(this.#timer);
    keep(this.#id, undefined);
  }

  async download(name) {
    const rows = [...this.#changed.values()];
    const body = {
      corrections: Object.fromEntries(
        rows.filter((row) => row.text !== row.served).map((row) => [row.at + 1, row.text]),
      ),
      confirmed: rows.filter((row) => row.isConfirmed).map((row) => row.at + 1),
    };
    this.isUndownloaded = false;
    try {
      await download(`documents/${this.#id}/file`, name, rows.length ? { body } : {});
    } catch (error) {
      this.isUndownloaded = rows.length > 0;
      throw error;
    }
  }
}
