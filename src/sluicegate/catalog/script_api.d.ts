// What every script can use without an import.

/** An exact decimal. A result holds one wherever a `number` would have been rounded. */
declare class Decimal {
  constructor(value: string | number | bigint | Decimal);
  readonly digits: string;
  static sum(values: Iterable<string | number | bigint | Decimal>): Decimal;
  plus(other: string | number | bigint | Decimal): Decimal;
  minus(other: string | number | bigint | Decimal): Decimal;
  times(other: string | number | bigint | Decimal): Decimal;
  compare(other: string | number | bigint | Decimal): number;
  toFixed(digits?: number): string;
  toLocaleString(locales?: Intl.LocalesArgument, options?: Intl.NumberFormatOptions): string;
  toString(): string;
}

declare class GatewayError extends Error {
  readonly code: string;
  readonly status: number;
  readonly details: { [key: string]: any };
  readonly retryable: boolean;
  /** Whether the tool ran. Repeat a write only after "no". */
  readonly executed: "yes" | "no" | "unknown";
}
declare class ValidationError extends GatewayError {}
declare class PolicyError extends GatewayError {}
declare class ToolError extends GatewayError {}
declare class RateLimitError extends GatewayError {}
declare class NetworkError extends GatewayError {}

declare const mcpClient: {
  /** Calls "service.tool", as the upstream spells it. */
  call<Result = any>(name: string, input?: unknown): Promise<Result>;
  /** What has been cut or withheld in this execution so far. */
  readonly notices: readonly { kind: string; message: string }[];
  /** Whether a row limit cut this result. */
  wasTruncated(result: unknown): boolean;
};

/** Files under /workspace, which outlast the script. */
declare const fs: ReturnType<typeof import("./fs.ts").createFs>;

/** The arguments that the script or skill was run with. */
declare const args: any;
