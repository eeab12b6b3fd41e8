import { groupBy, sum } from "./mcp_services/utils/index.ts";
import readPages, { type Source } from "./skills/read-pages.ts";

export default async function (args: { source: Source; group_by?: string; sum?: string[] }) {
  const rows = await readPages(args.source);
  const totals = (some: typeof rows) => ({
    count: some.length,
    sum: Object.fromEntries((args.sum ?? []).map((field) => [field, sum(some, field)])),
  });
  if (!args.group_by) return totals(rows);
  const groups = Object.entries(groupBy(rows, args.group_by));
  return { ...totals(rows), groups: groups.map(([key, some]) => ({ key, ...totals(some) })) };
}
