import { join, pick } from "./mcp_services/utils/index.ts";
import readPages, { type Source } from "./skills/read-pages.ts";

interface Join {
  left: Source;
  right: Source;
  left_key: string;
  right_key?: string;
  how?: "inner" | "left";
  fields?: string[];
}

export default async function (args: Join) {
  const [left, right] = await Promise.all([readPages(args.left), readPages(args.right)]);
  const on = { left: args.left_key, right: args.right_key ?? args.left_key };
  const rows = join(left, right, on, args.how);
  return args.fields ? pick(rows, args.fields) : rows;
}
