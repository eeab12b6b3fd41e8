// The part of node:fs/promises that scripts get. The files are in the gateway, which checks every
// request, so nothing here is trusted.

type Ask = (operation: string, payload: unknown) => Promise<unknown>;
type Data = string | Uint8Array;
type Options = string | null | { encoding?: string | null; flag?: string };
type Stats = ReturnType<typeof stats>;

interface Entry {
  name: string;
  path: string;
  relative: string;
  folder: boolean;
  size: number;
  mtimeMs: number;
}

function stats({ name, path, folder, size, mtimeMs }: Entry) {
  return {
    name,
    parentPath: path.slice(0, -name.length - 1),
    size,
    mtimeMs,
    mtime: new Date(mtimeMs),
    isFile: () => !folder,
    isDirectory: () => folder,
  };
}

/** "utf8" unless the options say "base64", or null for bytes. */
function encodingOf(options?: Options): string | null {
  const given = options && typeof options === "object" ? options.encoding : options;
  if (given === null) return null;
  const encoding = String(given ?? "utf8").toLowerCase().replace("-", "");
  if (encoding === "utf8" || encoding === "base64") return encoding;
  throw new TypeError(`fs has the encodings "utf8" and "base64", not "${given}".`);
}

function content(data: Data, options?: Options) {
  if (data instanceof Uint8Array) return { data: data.toBase64(), base64: true };
  if (typeof data !== "string") {
    throw new TypeError("fs writes a string or a Uint8Array. Use JSON.stringify for other values.");
  }
  if (encodingOf(options) === "base64") return content(Uint8Array.fromBase64(data));
  return { data: data.toWellFormed() };
}

export function createFs(ask: Ask) {
  async function request(operation: string, path: string, more = {}): Promise<unknown> {
    if (typeof path !== "string") throw new TypeError(`fs.${operation} takes a path as a string.`);
    try {
      return await ask(operation, { path, ...more });
    } catch (error) {
      // Scripts test for `error.code === "ENOENT"`, as they would under Node.
      const errno = (error as { details?: { errno?: string } }).details?.errno;
      if (errno) Object.defineProperty(error, "code", { value: errno });
      throw error;
    }
  }

  async function write(usual: string, path: string, data: Data, options?: Options) {
    const flag = (typeof options === "object" && options?.flag) || usual;
    if (flag !== "w" && flag !== "a") throw new TypeError('fs has the flags "w" and "a" only.');
    await request(flag === "a" ? "appendFile" : "writeFile", path, content(data, options));
  }

  function readFile(path: string, options?: string | { encoding?: string }): Promise<string>;
  function readFile(path: string, options: null | { encoding: null }): Promise<Uint8Array>;
  async function readFile(path: string, options?: Options): Promise<Data> {
    const encoding = encodingOf(options);
    const read = await request("readFile", path, { base64: encoding !== "utf8" }) as string;
    return encoding === null ? Uint8Array.fromBase64(read) : read;
  }

  type Listing = { withFileTypes?: boolean; recursive?: boolean };
  function readdir(path: string, options: Listing & { withFileTypes: true }): Promise<Stats[]>;
  function readdir(path: string, options?: Listing): Promise<string[]>;
  async function readdir(path: string, options?: Listing): Promise<(Stats | string)[]> {
    const entries = await request("readdir", path, { recursive: !!options?.recursive }) as Entry[];
    return entries.map((entry) => options?.withFileTypes ? stats(entry) : entry.relative);
  }

  const functions = {
    readFile,
    writeFile: (path: string, data: Data, options?: Options) => write("w", path, data, options),
    appendFile: (path: string, data: Data, options?: Options) => write("a", path, data, options),
    readdir,
    stat: async (path: string) => stats(await request("stat", path) as Entry),
    access: async (path: string) => void await request("stat", path),
    mkdir: async (path: string, _?: { recursive?: boolean }) => void await request("mkdir", path),
    rename: async (path: string, to: string) => void await request("rename", path, { to }),
    truncate: async (path: string, size = 0) => void await request("truncate", path, { size }),
    unlink: async (path: string) => void await request("rm", path),
    async rm(path: string, options?: { recursive?: boolean; force?: boolean }) {
      try {
        await request("rm", path, { recursive: !!options?.recursive });
      } catch (error) {
        if (!options?.force || (error as { code?: string }).code !== "ENOENT") throw error;
      }
    },
  };

  // Models reach for the synchronous forms. "Not a function" would not tell them what to do.
  const refusals = [...Object.keys(functions), "exists"].map((name) => [`${name}Sync`, () => {
    const instead = name === "exists" ? "access" : name;
    throw new TypeError(`There is no fs.${name}Sync here. Use: await fs.${instead}(...)`);
  }]);
  const fs = { ...Object.fromEntries(refusals) as object, ...functions };
  return Object.assign(fs, { promises: fs });
}
