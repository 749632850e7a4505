// What the server offers, and what the API key may do.

import { ask, Failure } from "../common/api.js";
import { byId, watchTyping } from "../common/dom.js";
import { fileSize } from "../common/messages.js";

export const server = { limits: null, languages: [], models: [], isReadOnly: false };

/** "key": another key was entered. "models": they have been listed. "stored": a memory or glossary changed. */
export const news = new EventTarget();
export const announce = (kind) => news.dispatchEvent(new Event(kind));

let signedIn = null;

export const languageOf = (code) => server.languages.find((each) => each.code === code);
export const nameOf = (code) => languageOf(code)?.name ?? code;
export const pairName = ({ source, target }) => `${nameOf(source)} → ${nameOf(target)}`;

const named = (codes) => [...new Set(codes)].sort().map((code) => [code, nameOf(code)]);
export const sourceChoices = () => named(server.languages.filter((l) => l.targets.length).map((l) => l.code));
export const targetChoices = () => named(server.languages.flatMap((each) => each.targets));

/** The target to take when none is chosen, or the text is in that one already. */
export function otherTarget(source) {
  const [usual, targets] = [server.limits.language.target.code, languageOf(source)?.targets ?? []];
  return targets.includes(usual) ? usual : (targets[0] ?? usual);
}

/** Ask what needs no key. */
export async function meetServer() {
  [server.limits, server.languages] = await Promise.all([ask("frontend/settings"), ask("languages")]);
  byId("key-field").hidden = !server.limits.keyRequired;
  const forget = () => (signedIn = null);
  watchTyping(byId("key"), 2 * server.limits.frontendTimeout, forget, () => {
    announce("key");
    signIn().catch(() => {}); // whatever needs the key will say what is wrong with it
  });
  addEventListener("focus", forget); // models come and go while a server runs
}

/** Ask what needs the key, unless it is known. */
export async function signIn() {
  const asking = (signedIn ??= Promise.all([ask("models"), ask("account")]));
  try {
    const [models, account] = await asking;
    server.isReadOnly = account.readOnly;
    if (models === server.models) return;
    server.models = models;
    announce("models");
  } catch (error) {
    if (signedIn === asking) signedIn = null;
    throw error;
  }
}

export function checkSize(file) {
  const limit = server.limits.fileSizeLimit;
  if (file.size <= limit) return;
  const message = `${file.name} is ${fileSize(file.size)}, and this server takes up to ${fileSize(limit)}.`;
  throw new Failure(`${message} Split it.`, { actions: {} });
}
