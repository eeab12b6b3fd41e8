// The sandbox's one gRPC stream. Deno's own HTTP/2 client carries it: node:http2 would more than
// double the processor time that a sandbox takes to start.

import { concat } from "./wire.ts";

/** The host refuses larger frames. */
export const MAX_FRAME_BYTES = 32 << 20;
// A gRPC message follows a compression flag and its length.
const PREFIX_BYTES = 5;

let outgoing: ReadableStreamDefaultController<Uint8Array>;

export function send(message: Uint8Array): void {
  const frame = new Uint8Array(PREFIX_BYTES + message.length);
  new DataView(frame.buffer).setUint32(1, message.length);
  frame.set(message, PREFIX_BYTES);
  outgoing.enqueue(frame);
}

/** Passes on each message from the host, until it ends the stream. */
export async function attach(path: string, receive: (message: Uint8Array) => void): Promise<void> {
  // The name is never looked up: every byte goes to the socket at `path`.
  const response = await fetch("http://host.invalid/sluicegate.v1.SandboxHost/Attach", {
    client: Deno.createHttpClient({ http1: false, proxy: { transport: "unix", path } }),
    method: "POST",
    headers: { "content-type": "application/grpc", te: "trailers" },
    body: new ReadableStream({ start: (controller) => void (outgoing = controller) }),
  });
  // An open stream needs no permission, so scripts run with none at all.
  for (const name of ["net", "read", "write"] as const) Deno.permissions.revokeSync({ name });

  const reader = response.body!.getReader();
  let chunks: Uint8Array[] = [];
  let held = 0;
  let needed = PREFIX_BYTES;
  for (let chunk; (chunk = (await reader.read()).value);) {
    chunks.push(chunk);
    held += chunk.length;
    while (held >= needed) {
      const bytes = chunks.length === 1 ? chunks[0] : concat(chunks);
      chunks = [bytes];
      needed = PREFIX_BYTES + new DataView(bytes.buffer, bytes.byteOffset).getUint32(1);
      if (held < needed) break;
      receive(bytes.subarray(PREFIX_BYTES, needed));
      held -= needed;
      chunks = held ? [bytes.subarray(needed)] : [];
      needed = PREFIX_BYTES;
    }
  }
}
