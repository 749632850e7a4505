// Copy buttons.

import { html } from "./dom.js";

/** Over plain HTTP there is no `navigator.clipboard`, but the older way works. */
function copySelected(text) {
  const [focused, area] = [document.activeElement, html("textarea", { class: "unseen", readonly: "" }, text)];
  document.body.append(area);
  area.select();
  const isCopied = document.execCommand("copy");
  area.remove();
  focused.focus({ preventScroll: true });
  return isCopied;
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return copySelected(text);
  }
}

/** Make a button copy what `read` gives. That may take a while, and may be nothing. */
export function copyOnClick(button, read) {
  const label = button.textContent;
  let timer;
  button.addEventListener("click", async () => {
    clearTimeout(timer);
    button.textContent = "Waiting…";
    const text = await read();
    // After a long wait, a browser no longer takes the click as leave to copy.
    button.textContent = !text ? "Nothing to copy" : (await copy(text)) ? "Copied" : "Press again";
    timer = setTimeout(() => (button.textContent = label), 2500);
  });
}
