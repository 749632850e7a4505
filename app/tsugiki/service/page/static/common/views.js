// Which view is shown. The address's fragment says so, as `#/files` or `#/review/ID`, so Back works.

const VIEWS = ["text", "files", "review", "memories", "glossaries"];
const listeners = [];

export function currentView() {
  const [name, detail] = location.hash.slice(2).split("/");
  return VIEWS.includes(name) ? { name, detail } : { name: VIEWS[0] };
}

/** Call `listener` with the fragment's detail, if any, whenever the view of this name comes up. */
export const whenShown = (name, listener) => listeners.push([name, listener]);

export function showView() {
  const { name, detail } = currentView();
  for (const node of document.querySelectorAll("[data-views]")) {
    node.hidden = !node.dataset.views.split(" ").includes(name);
  }
  const tab = name === "review" ? (detail ? "files" : "text") : name;
  for (const link of document.querySelectorAll("nav a"))
    link.ariaCurrent = link.hash === `#/${tab}` ? "page" : null;
  for (const [view, listener] of listeners) if (view === name) listener(detail);
}

/** Show a view at once: a phone opens its keyboard only for a focus that comes with the tap. */
export function go(fragment, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", `#/${fragment}`);
  showView();
}

addEventListener("hashchange", showView);
