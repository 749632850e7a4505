// The view of the stored memories, or of the glossaries. The two differ only in their words.

import { ask } from "../common/api.js";
import { byId, copyOf, fitHeight, offer, watchTyping } from "../common/dom.js";
import { counted, dotted, reporting, say } from "../common/messages.js";
import { Task } from "../common/task.js";
import { currentView, whenShown } from "../common/views.js";
import { announce, news, pairName, server, signIn } from "../settings/server.js";
import { offerAdding } from "./adding.js";
import { offerCollections } from "./collections.js";
import { offerExchange } from "./exchange.js";
import { hasDrafts, unitNode } from "./units.js";

const PAGE = 50; // units
const KINDS = [
  {
    route: "memories",
    one: "memory",
    unit: "sentence",
    formats: ["tmx", "csv"],
    about:
      "A memory holds sentences with their approved translations. They come back as you wrote them, " +
      "and similar sentences take their wording. It imports TMX, XLIFF, PO, CSV, TSV and Excel files.",
  },
  {
    route: "glossaries",
    one: "glossary",
    unit: "term",
    formats: ["tbx", "csv"],
    about:
      "A glossary holds terms that must always be translated in one way. " +
      "It imports TBX, CSV, TSV and Excel files.",
  },
];

class Shelf {
  parts = copyOf("shelf");
  #collections = [];
  #lastId;
  #task;

  constructor(kind) {
    this.kind = kind;
    const { node, units, loading, problem, picker, search, more, about, title, create } = this.parts;
    Object.assign(node, { id: kind.route, ariaLabel: kind.route }).dataset.views = kind.route;
    [about.textContent, title.textContent] = [
      `${kind.about} The one named “default” applies unless you choose another.`,
      kind.one,
    ];
    create.textContent = `New ${kind.one}`;
    const clear = () => {
      units.replaceChildren();
      more.hidden = true;
    };
    this.#task = new Task({ area: units, status: loading, problem, clear });
    picker.addEventListener("change", () => {
      say(this.parts.status);
      this.list();
    });
    watchTyping(
      search,
      server.limits.frontendTimeout,
      () => this.#task.outdate(),
      () => this.list(),
    );
    more.addEventListener("click", () => this.#task.run((signal) => this.#listUnits(signal, this.#lastId)));
    offerAdding(this);
    offerCollections(this);
    offerExchange(this);
    whenShown(kind.route, () => this.list());
    news.addEventListener("key", () => currentView().name === kind.route && this.list());
  }

  get name() {
    return this.parts.picker.value || "default";
  }

  get path() {
    return `${this.kind.route}/${encodeURIComponent(this.name)}`;
  }

  get languages() {
    return { source: this.parts.source.value, target: this.parts.target.value };
  }

  get isReadOnly() {
    return server.isReadOnly;
  }

  get collection() {
    return this.#collections.find((each) => each.name === this.name);
  }

  /** List the collections, and the units of the one that is chosen, or of that of this name. */
  list(name) {
    return this.#task.run(async (signal) => {
      await signIn();
      await this.#listCollections(signal, name);
      await this.#listUnits(signal);
    });
  }

  changed(message, { relist = false, actions } = {}) {
    say(this.parts.status, message, actions);
    announce("stored");
    if (relist) this.list();
    else reporting(this.parts.problem, () => this.#listCollections());
  }

  deleted({ source, target, text, translation }) {
    const path = `${this.path}/units`;
    const Undo = () =>
      reporting(this.parts.problem, async () => {
        await ask(path, { body: { source, target, text, translation } });
        this.changed("It is back.", { relist: true });
      });
    this.changed(`Deleted “${text}”.`, { actions: { Undo } });
  }

  async #listCollections(signal, name) {
    const { node, picker, sizes, exportButton, drop, readOnly } = this.parts;
    this.#collections = await ask(this.kind.route, { signal });
    const names = new Set(["default", ...this.#collections.map((each) => each.name)]);
    offer(
      picker,
      [...names].map((each) => [each, each]),
    );
    picker.value = name ?? this.name;
    const held = this.collection?.languages ?? [];
    sizes.textContent = dotted(
      ...held.map((pair) => `${pairName(pair)}: ${counted(pair.units, this.kind.unit)}`),
    );
    [exportButton.disabled, drop.disabled] = [!held.length, !this.collection];
    for (const control of node.querySelectorAll(".writes")) control.hidden = server.isReadOnly;
    readOnly.hidden = !server.isReadOnly;
  }

  async #listUnits(signal, before = "") {
    const { units, search, more, empty } = this.parts;
    const [q, path] = [search.value.trim(), `${this.path}/units`];
    const query = new URLSearchParams({ q, before, limit: PAGE + 1 });
    const found = this.collection ? await ask(`${path}?${query}`, { signal }) : [];
    const nodes = found.slice(0, PAGE).map((unit) => unitNode(unit, path, this));
    units[before ? "append" : "replaceChildren"](...nodes);
    for (const area of nodes.flatMap((node) => [...node.querySelectorAll("textarea")])) fitHeight(area);
    if (before) nodes[0]?.querySelector("textarea").focus();
    [this.#lastId, more.hidden] = [found[PAGE - 1]?.id, found.length <= PAGE];
    empty.textContent = units.firstChild
      ? ""
      : q
        ? `No ${this.kind.unit} holds “${q}”.`
        : `This ${this.kind.one} is empty.`;
  }
}

export function startLibrary() {
  byId("views").append(...KINDS.map((kind) => new Shelf(kind).parts.node));
  addEventListener("beforeunload", (event) => hasDrafts() && event.preventDefault());
}
