import { toCsv } from "./mcp_services/utils/index.ts";
import { pages, type Source } from "./skills/read-pages.ts";

export default async function (args: { source: Source; path?: string; columns?: string[] }) {
  const path = args.path ?? "/workspace/export.csv";
  const progressPath = `${path}.progress.json`;
  const job = JSON.stringify([args.source, args.columns]);

  let progress = { job, columns: args.columns, next: undefined as unknown, rows: 0, bytes: 0 };
  try {
    const saved = JSON.parse(await fs.readFile(progressPath));
    if (saved.job !== job) throw new Error(`${progressPath} is of another export. Remove it.`);
    progress = saved;
    // A page that was appended just before the stop is not in the progress, and will come again.
    await fs.truncate(path, progress.bytes);
  } catch (error) {
    if ((error as { code?: string }).code !== "ENOENT" || progress.bytes) throw error;
    await fs.writeFile(path, "");
  }

  for await (const { rows, next } of pages(args.source, progress.next)) {
    if (rows.length) {
      const columns = progress.columns ??= [...new Set(rows.flatMap((row) => Object.keys(row)))];
      const late = rows.flatMap((row) => Object.keys(row)).find((key) => !columns.includes(key));
      if (late && !args.columns) throw new Error(`"${late}" is not on page 1. Give "columns".`);
      await fs.appendFile(path, toCsv(rows, { columns, header: progress.bytes === 0 }));
    }
    const { size } = await fs.stat(path);
    progress = { ...progress, next, rows: progress.rows + rows.length, bytes: size };
    if (next !== null) await fs.writeFile(progressPath, JSON.stringify(progress));
  }
  await fs.rm(progressPath, { force: true });
  return { path, rows: progress.rows, bytes: progress.bytes };
}
