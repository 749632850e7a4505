// Talking to the server. Paths are relative, so the page works under a proxy's prefix.

import { byId, html } from "./dom.js";

const PATIENCE = 90; // seconds
const UPLOAD_SPEED = 20_000; // bytes a second, on the slowest connection that is waited for
const LONGEST_PAUSE = 5; // seconds between attempts
const UNREACHABLE = "The server cannot be reached.";
// What a proxy means by a status, when the reply is not Tsugiki's own.
const FROM_PROXY = {
  413: "A proxy in front of the server refused this as too large. Send less, or have its limit raised.",
  502: UNREACHABLE,
  503: UNREACHABLE,
  504: "A proxy in front of the server stopped waiting for the answer.",
};

/** Its message is fit to show. One that `isPassing` may go away by itself. */
export class Failure extends Error {
  constructor(message, facts = {}) {
    super(message);
    Object.assign(this, facts);
  }
}

function refusal({ status, headers }, error) {
  if (/^An API key is needed|^The API key is not valid/.test(error)) {
    byId("key-field").hidden = false;
    const message = status === 403 ? `${error} Check the key above.` : "Enter your API key above.";
    return new Failure(message, { needsKey: true });
  }
  const message = error ?? FROM_PROXY[status] ?? `The server's reply cannot be read (HTTP ${status}).`;
  const wait = Number(headers.get("Retry-After"));
  return new Failure(message, { status, wait, isPassing: [429, 502, 503].includes(status) });
}

function described({ method, body }) {
  const key = byId("key").value.trim();
  if (/[^ -~]/.test(key))
    throw new Failure("The API key has a character that is not ASCII.", { needsKey: true });
  const headers = key ? { Authorization: `Bearer ${key}` } : {};
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  return { method: method ?? (body ? "POST" : "GET"), headers, body, cache: "no-store" };
}

async function exchange(path, { signal, seconds = PATIENCE, ...request }, read) {
  const [init, late] = [described(request), new AbortController()];
  const timer = setTimeout(() => late.abort(), 1000 * seconds);
  try {
    const reply = await fetch(path, {
      ...init,
      signal: AbortSignal.any([late.signal, signal ?? late.signal]),
    });
    if (reply.ok) return await read(reply);
    throw refusal(reply, (await reply.json().catch(() => null))?.error);
  } catch (error) {
    signal?.throwIfAborted();
    if (late.signal.aborted) throw new Failure(`The server has not answered in ${seconds} seconds.`);
    if (error instanceof SyntaxError) throw new Failure("The server's reply cannot be read.");
    throw error instanceof Failure ? error : new Failure(UNREACHABLE, { isPassing: true });
  } finally {
    clearTimeout(timer);
  }
}

/** Return a route's JSON, or throw a Failure. The options are `method`, `body`, `signal` and `seconds`. */
export const ask = (path, options = {}) => exchange(path, options, (reply) => reply.json());

/** Send files with other fields, and return the route's JSON. */
export function upload(path, fields, signal) {
  const body = new FormData();
  let seconds = PATIENCE;
  for (const [name, value] of Object.entries(fields)) {
    if (value instanceof File) seconds += Math.round(value.size / UPLOAD_SPEED);
    if (value) body.set(name, value.constructor === Object ? JSON.stringify(value) : value);
  }
  return ask(path, { body, signal, seconds });
}

/** Save a route's reply as a file. A plain link could neither send the key nor show an error. */
export async function download(path, name, options = {}) {
  const content = await exchange(path, { seconds: 10 * PATIENCE, ...options }, (reply) => reply.blob());
  const href = URL.createObjectURL(content);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function pause(seconds, signal) {
  await new Promise((resume) => setTimeout(resume, 1000 * seconds));
  signal?.throwIfAborted();
}

/** Repeat `attempt` for as long as its failures may pass, and tell `report` of each. */
export async function persist(attempt, report, signal) {
  for (let failures = 1; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!error.isPassing) throw error;
      report(`${error.message} The page keeps trying.`);
      await pause(error.wait || Math.min(failures, LONGEST_PAUSE), signal);
    }
  }
}
