// Telling the user something, and writing numbers for people.

import { button, html } from "./dom.js";

/** Put a message in `node`, with a button for each of `actions`, by label. With no message, empty it. */
export function say(node, message = "", actions = {}) {
  const isNew = node.firstChild?.textContent !== message;
  const buttons = Object.entries(actions).map(([label, act]) => button(label, act));
  if (!isNew && !buttons.length && node.children.length === 1) return; // a screen reader would repeat it
  node.replaceChildren(...(message ? [html("span", {}, message), ...buttons] : []));
  if (message && isNew && node.matches(".problem:not(.pinned)")) node.scrollIntoView({ block: "nearest" });
}

/** Do something, and show its failure in `node`. Return whether it succeeded. */
export async function reporting(node, act) {
  say(node);
  try {
    await act();
    return true;
  } catch (error) {
    say(node, error.message, error.actions);
    return false;
  }
}

export const figures = (number) => number.toLocaleString("en");

export const counted = (number, noun) => `${figures(number)} ${noun}${number === 1 ? "" : "s"}`;

export const dotted = (...notes) => notes.filter(Boolean).join(" · ");

/** In units of 1,024, as the server's limits are. */
export function fileSize(bytes) {
  if (bytes < 2 ** 10) return counted(bytes, "byte");
  const [size, unit] = bytes < 2 ** 20 ? [bytes / 2 ** 10, "kB"] : [bytes / 2 ** 20, "MB"];
  return `${size.toLocaleString("en", { maximumFractionDigits: 1 })} ${unit}`;
}
