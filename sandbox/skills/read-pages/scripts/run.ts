// deno-lint-ignore-file no-explicit-any

export interface Source {
  tool: string;
  arguments?: Record<string, unknown>;
  rows?: string;
  offset?: string;
  cursor?: string;
  next?: string;
}

/** Each page's rows, and the position after them: null once nothing follows. */
export async function* pages(source: Source, start?: any) {
  const { tool, offset, cursor } = source;
  const seen = new Set();
  let at = start ?? (offset ? 0 : undefined);
  do {
    const position = at === undefined ? {} : { [offset ?? cursor!]: at };
    const page: any = await mcpClient.call(tool, { ...source.arguments, ...position });
    const rows: any[] = source.rows ? page?.[source.rows] : page;
    if (!Array.isArray(rows)) throw new Error(`${tool} gave no list. Name its field in "rows".`);
    // An offset goes on from the last row that arrived. Any other way would skip the rest.
    if (!offset && mcpClient.wasTruncated(page)) {
      throw new Error(`Policy cut the rows of ${tool}. Page by offset, or ask for smaller pages.`);
    }
    if (offset) at = rows.length ? at + rows.length : null;
    else at = (cursor && page[source.next ?? "next_cursor"]) || null;
    if (seen.has(at)) throw new Error(`${tool} gave the same cursor twice.`);
    seen.add(at);
    yield { rows, next: at };
  } while (at !== null);
}

export default async function readPages(source: Source) {
  const all: any[][] = [];
  for await (const { rows } of pages(source)) all.push(rows);
  return all.flat();
}
