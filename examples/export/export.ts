// Stop this at any moment and run it again: every entry ends up in the file exactly once.
import { toCsv } from "./mcp_services/utils/index.ts";

const CSV = "/workspace/export.csv";
const PROGRESS = "/workspace/progress.json";
const columns = ["id", "date", "payee_email", "memo", "amount"];

let progress = { rows: 0, bytes: 0 };
if ((await fs.readdir("/workspace")).includes("progress.json")) {
  progress = JSON.parse(await fs.readFile(PROGRESS));
  // Each write is atomic, but a stop can come between the two below. Drop what is not on record.
  await fs.truncate(CSV, progress.bytes);
} else {
  await fs.writeFile(CSV, "");
}
const resumedAt = progress.rows;

while (true) {
  const page = await ledger.listEntries({ offset: progress.rows, limit: 1000 });
  if (page.length === 0) break;
  await fs.appendFile(CSV, toCsv(page, { columns, header: progress.rows === 0 }));
  progress = { rows: progress.rows + page.length, bytes: (await fs.stat(CSV)).size };
  await fs.writeFile(PROGRESS, JSON.stringify(progress));
}
return { resumedAt, ...progress };
