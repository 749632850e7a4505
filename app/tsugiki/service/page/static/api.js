// Talking to the server. Paths are relative, so the page works under a proxy's prefix.

import { byId } from "./dom.js";

/** Return a route's JSON, or throw an Error whose message is fit to show. */
export async function ask(path, { body, signal } = {}) {
  const key = byId("key").value.trim();
  if (/[^ -~]/.test(key)) throw new Error("The API key has a character that is not ASCII.");
  const headers = key ? { Authorization: `Bearer ${key}` } : {};
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const reply = await fetch(path, { method: body ? "POST" : "GET", headers, body, signal }).catch(() => null);
  const found = await reply?.json().catch(() => null);
  signal?.throwIfAborted();
  if (!reply) throw new Error("The server cannot be reached. Check the connection, and that it is running.");
  if (reply.ok && found) return found;
  throw new Error(found?.error ?? `The server's reply cannot be read (HTTP ${reply.status}). Try again.`);
}
