// Reading terms that were typed as `source = target`, or pasted from two columns of a spreadsheet.

// A spreadsheet quotes a cell that holds a quotation mark, a tab or a line end.
const CELL = String.raw`"(?:[^"]|"")*"(?=[\t\n]|$)|[^\t\n]*`;
const ROW = new RegExp(String.raw`(?:${CELL})(?:\t(?:${CELL}))+|[^\n]+`, "g");
const CELLS = new RegExp(String.raw`(?:^|\t)(${CELL})`, "g");
const SIGNS = [" = ", "=", "＝"];

/** The characters `start:end` of the text are at fault. */
export class TermError extends Error {
  constructor(text, row, fault) {
    super(`Line ${text.slice(0, row.index).split("\n").length} of the terms ${fault}`);
    [this.start, this.end] = [row.index, row.index + row[0].length];
  }
}

const isQuoted = (cell) => /^"(?:[^"]|"")*"$/.test(cell);
const unquoted = (cell) => (isQuoted(cell) ? cell.slice(1, -1).replaceAll('""', '"') : cell);
const signIn = (text) => SIGNS.find((sign) => text.includes(sign));

/** Return the terms as an object, or nothing if there are none. */
export function readTerms(text) {
  const terms = new Map();
  for (const row of text.matchAll(ROW)) {
    const cells = [...row[0].trim().matchAll(CELLS)].map((found) => found[1]);
    if (!cells.join("")) continue;
    if (cells.length > 1 && !isQuoted(cells[0]) && signIn(cells[0])) {
      throw new TermError(text, row, "joins a typed term and a pasted row. Start a new line between them.");
    }
    const sides = cells.length > 1 ? cells.map(unquoted) : cells[0].split(signIn(cells[0]));
    const [source, target] = sides.map((side) => side.trim().replace(/\s*\n\s*/g, " "));
    if (sides.length !== 2 || !source || !target) {
      throw new TermError(text, row, "should read “source = target”, or be two columns of a spreadsheet.");
    }
    if ((terms.get(source) ?? target) !== target) {
      throw new TermError(text, row, `gives “${source}” a second translation. Keep one of them.`);
    }
    terms.set(source, target);
  }
  return terms.size ? Object.fromEntries(terms) : undefined;
}
