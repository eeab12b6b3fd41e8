// mcp_services/utils: what scripts do most with rows, without rounding or spreadsheet surprises.

// deno-lint-ignore-file no-explicit-any
declare const Decimal: { new (value: any): any; sum(values: Iterable<any>): unknown };

type Row = Record<string, any>;

/** A field's name, a dotted path such as "address.city", or a function of the row. */
export type Key<T> = string | ((row: T) => unknown);

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?$/;
// Spreadsheets run a cell that starts with one of these, in full width too.
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/;

function field(value: any, name: string): unknown {
  return value != null && Object.hasOwn(value, name) ? value[name] : undefined;
}

function reader<T>(key: Key<T>): (row: T) => unknown {
  if (typeof key === "function") return key;
  const path = key.split(".");
  if (path.length === 1) return (row) => field(row, key);
  return (row) => field(row, key) ?? path.reduce(field, row);
}

/** A field that policy hides, or that is misspelt, must not pass for a field that is empty. */
function column<T>(rows: readonly T[], key: Key<T>): unknown[] {
  if (!Array.isArray(rows)) throw new TypeError("Expected an array of rows.");
  const read = reader(key);
  const values = rows.map((row) => read(row));
  if (typeof key === "string" && rows.length && values.every((value) => value === undefined)) {
    const fields = Object.keys(rows[0] ?? {}).slice(0, 30).join(", ");
    throw new TypeError(`No row has the field "${key}". The first row has: ${fields}.`);
  }
  return values;
}

function asText(value: unknown): string {
  if (value instanceof Date) return value.toISOString();
  const isNested = typeof value === "object" && value !== null && !(value instanceof Decimal);
  return isNested ? JSON.stringify(value) : String(value ?? null);
}

/** The rows for each value of `key`. Rows without one are under "null". */
export function groupBy<T = Row>(rows: readonly T[], key: Key<T>): Record<string, T[]> {
  const groups: Record<string, T[]> = Object.create(null); // so "__proto__" is a group like any
  column(rows, key).forEach((value, index) => (groups[asText(value)] ??= []).push(rows[index]));
  return groups;
}

/**
 * The exact total of numbers, or of a field of rows: 0.1 and 0.2 make 0.3. It skips nulls and
 * reads text such as "12.50". A total that no float holds is a bigint or a Decimal.
 */
export function sum<T = Row>(rows: readonly T[], key: Key<T> = (row) => row): any {
  const amounts = column(rows, key).flatMap((value, index) => {
    if (value == null) return [];
    if (!NUMBER.test(asText(value))) throw new TypeError(`sum: row ${index} is not a number.`);
    return [typeof value === "string" ? new Decimal(value) : value];
  });
  return JSON.parse(String(Decimal.sum(amounts)));
}

/**
 * One row for each pair whose keys are equal as text, so that 7 meets "7". A null meets nothing.
 * Where both have a field, the left row's is kept. `how: "left"` keeps left rows with no match.
 */
export function join<L = Row, R = Row>(
  left: readonly L[],
  right: readonly R[],
  on: string | { left: Key<L>; right: Key<R> },
  how: "inner" | "left" = "inner",
): (L & Partial<R>)[] {
  if (how !== "inner" && how !== "left") throw new TypeError('join is "inner" or "left".');
  const keys = typeof on === "string" ? { left: on, right: on } : on;
  const index: Record<string, R[]> = Object.create(null);
  column(right, keys.right).forEach((value, at) => {
    if (value != null) (index[asText(value)] ??= []).push(right[at]);
  });
  const unmatched: Partial<R>[] = how === "left" ? [{}] : [];
  return column(left, keys.left).flatMap((value, at) => {
    const matches: Partial<R>[] = (value != null && index[asText(value)]) || unmatched;
    return matches.map((match) => ({ ...left[at], ...match, ...left[at] }));
  });
}

/** Only these fields, of one row or of each row. A dotted path becomes a field of that name. */
export function pick(rows: readonly Row[], fields: readonly string[]): Row[];
export function pick(row: Row, fields: readonly string[]): Row;
export function pick(rows: Row | readonly Row[], fields: readonly string[]): Row | Row[] {
  const readers = fields.map((name) => [name, reader<Row>(name)] as const);
  const one = (row: Row) =>
    Object.fromEntries(
      readers.map(([name, read]) => [name, read(row)]).filter(([, value]) => value !== undefined),
    );
  return Array.isArray(rows) ? rows.map(one) : one(rows);
}

function cell(value: unknown): string {
  let text = value == null ? "" : asText(value);
  if (FORMULA.test(text) && !NUMBER.test(text)) text = `'${text}`;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/**
 * Rows as CSV, each line ending in "\n". Text that a spreadsheet would run gets a leading `'`.
 * `columns` is by default every field of any row. To append, give `columns` and `header: false`.
 */
export function toCsv(
  rows: readonly Row[],
  options: { columns?: readonly string[]; header?: boolean } = {},
): string {
  const columns = options.columns ?? [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const readers = columns.map(reader<Row>);
  const lines = rows.map((row) => readers.map((read) => read(row)));
  if ((options.header ?? true) && columns.length) lines.unshift([...columns]);
  // Readers skip an empty line, so a row of one empty cell is written as "".
  return lines.map((cells) => `${cells.map(cell).join(",") || '""'}\n`).join("");
}
