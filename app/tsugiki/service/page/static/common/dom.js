// Making elements. Strings only ever become text nodes or attribute values.

export const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export function button(label, act, attributes = {}) {
  const node = html("button", { type: "button", ...attributes }, label);
  node.addEventListener("click", act);
  return node;
}

/** Return a copy of a template's element as `node`, and each element in it under its `data-part`. */
export function copyOf(template) {
  const node = byId(template).content.firstElementChild.cloneNode(true);
  const parts = [...node.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]);
  return { node, ...Object.fromEntries(parts) };
}

/** Whether a key press belongs to an input method. Safari ends the composition before it says Enter. */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

/** Make a text area as tall as its text, which not every browser's CSS can. */
export function fitHeight(area) {
  if (CSS.supports("field-sizing", "content")) return;
  area.style.height = "auto";
  area.style.height = `${area.scrollHeight + 2}px`;
}

/** Give a select these [value, label] choices, and keep its value if that is among them. */
export function offer(select, choices) {
  const same = ([value, label], at) => select[at].value === value && select[at].textContent === label;
  if (choices.length === select.length && choices.every(same)) return; // an open list stays open
  const chosen = select.value;
  select.replaceChildren(
    ...choices.map(([value, label]) => new Option(label, value, false, value === chosen)),
  );
}

/** Call `edited` at each change of a field, and `settled` once typing pauses outside an IME's composition. */
export function watchTyping(field, milliseconds, edited, settled) {
  let timer;
  const changed = (event) => {
    clearTimeout(timer);
    edited();
    if (!event.isComposing) timer = setTimeout(settled, milliseconds);
  };
  field.addEventListener("input", changed);
  field.addEventListener("compositionend", changed);
}

/** Make rows of elements one stop for the Tab key, within which the arrow keys move. */
export function arrowKeys(rows) {
  const filledRows = rows.filter((row) => row.length);
  let stop = filledRows[0]?.[0];
  filledRows.forEach((row, y) =>
    row.forEach((node, x) => {
      node.tabIndex = node === stop ? 0 : -1;
      node.addEventListener("focus", () => {
        stop.tabIndex = -1;
        stop = node;
        stop.tabIndex = 0;
      });
      node.addEventListener("keydown", (event) => {
        const across = (other) => other?.[Math.floor(((x + 0.5) * other.length) / row.length)];
        const next = {
          ArrowLeft: row[x - 1],
          ArrowRight: row[x + 1],
          ArrowUp: across(filledRows[y - 1]),
          ArrowDown: across(filledRows[y + 1]),
          Home: row[0],
          End: row.at(-1),
        }[event.key];
        if (!next || event.altKey || event.metaKey) return;
        event.preventDefault();
        next.focus();
      });
    }),
  );
}
