// The host runs this in each waiting sandbox, and answers every call with its own arguments. It
// proves that the sandbox works, and spares the first real script the cost of cold code: the
// compiler, the stream and the console. It must leave nothing behind that a script could notice.

import type { Api } from "./api.ts";

interface Row {
  id: number;
  name: string;
}

declare const mcpClient: { call(name: string, input: unknown): Promise<{ rows: Row[] }> };

export default async (api: Api) => {
  await api.import("mcp_services/client");
  let rows: Row[] = [{ id: 1, name: "rehearsal" }];
  for (let round = 0; round < 20; round++) ({ rows } = await mcpClient.call("echo", { rows }));
  console.log("rows", rows);
  return { rows };
};
