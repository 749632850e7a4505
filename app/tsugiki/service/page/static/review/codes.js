// A file's tags and placeholders, which the server lists as a row's `codes`. A correction must keep them.

const occurrences = (text, code) => text.split(code).length - 1;

/** The codes that `text` has less often than the row's translation had them. */
export const missingCodes = ({ codes = [], served }, text) =>
  [...new Set(codes)].filter((code) => occurrences(text, code) < occurrences(served, code));

/** Write a side of a row as a memory holds it: on one line, with no tags, and a placeholder for each `<1/>`. */
export function forMemory({ tags = [] }, text) {
  const written = (tag) => (tag.endsWith("/>") ? `{${tag.slice(1, -2)}}` : "");
  return tags
    .reduce((plain, tag) => plain.replaceAll(tag, written(tag)), text)
    .replace(/\s*[\t\n]\s*/g, " ")
    .trim();
}
