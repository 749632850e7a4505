// What this tab keeps of its files, so that a reload loses neither a job nor a correction.

/** A browser may refuse storage, or run out of it. The page works without. */
export function keep(name, value) {
  try {
    if (value === undefined) sessionStorage.removeItem(`tsugiki ${name}`);
    else sessionStorage.setItem(`tsugiki ${name}`, JSON.stringify(value));
  } catch {}
}

export function kept(name) {
  try {
    return JSON.parse(sessionStorage.getItem(`tsugiki ${name}`));
  } catch {
    return null;
  }
}
