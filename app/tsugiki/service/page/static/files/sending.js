// Sending a file, and following its job to the end.

import { ask, Failure, pause, upload } from "../common/api.js";
import { modelFor } from "../settings/models.js";
import { fieldsFor } from "../settings/options.js";
import { checkSize, otherTarget, server, signIn } from "../settings/server.js";

const LOOK = 0.7; // seconds between looks at a job

/** An order is a `file`, perhaps an earlier translation to `update`, and the `source` and `target`. */
export async function fieldsOf({ file, source, target }) {
  checkSize(file);
  await signIn();
  return fieldsFor(source, target || otherTarget(source));
}

export const send = ({ file, update }, fields, signal) =>
  upload("documents", { ...fields, file, update, review: true }, signal);

/** Return the job once it has ended, and tell `report` of it until then. */
export async function follow(id, signal, report) {
  for (;;) {
    const job = await ask(`documents/${id}`, { signal });
    if (job.status === "done" || job.status === "error") return job;
    report(job);
    await pause(LOOK, signal);
  }
}

/** Only the server learns a file's language. Return the fields to try next, or throw the job's error. */
export function mended(order, fields, { error }) {
  const language = /^The model .* not (\w+) into \w+\.$/.exec(error)?.[1];
  if (order && fields.source === "auto" && language) {
    const source = server.languages.find(({ code }) => code.startsWith(language)).code;
    return { ...fields, source, model: modelFor(source, fields.target) };
  }
  if (order && !order.target && fields.source === "auto" && /is already in the target language/.test(error)) {
    const [source, target] = [fields.target, otherTarget(fields.target)];
    return { ...fields, source, target, model: modelFor(source, target) };
  }
  throw new Failure(error);
}
