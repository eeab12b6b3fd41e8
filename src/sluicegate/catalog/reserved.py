"""Names that mean something else in a script. Adding one renames a user's service or tool."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


KEYWORDS = _words("""
    arguments await break case catch class const continue debugger default delete do else enum
    eval export extends false finally for function if implements import in instanceof interface
    let new null package private protected public return static super switch this throw true try
    typeof var void while with yield
""")

OF_EVERY_OBJECT = _words("""
    __proto__ constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString
    toString valueOf
""")

_OF_DENO = _words("""
    AbortController AbortSignal AggregateError Array ArrayBuffer AsyncDisposableStack Atomics
    BigInt BigInt64Array BigUint64Array Blob Boolean BroadcastChannel Buffer
    ByteLengthQueuingStrategy Cache CacheStorage CloseEvent CompressionStream
    CountQueuingStrategy Crypto CryptoKey CustomEvent DOMException DOMMatrix DOMMatrixReadOnly
    DOMPoint DOMPointReadOnly DOMQuad DOMRect DOMRectReadOnly DataView Date DecompressionStream
    Deno DisposableStack Error ErrorEvent EvalError Event EventSource EventTarget File
    FileReader FinalizationRegistry Float16Array Float32Array Float64Array FormData Function
    Headers ImageBitmap ImageBitmapRenderingContext ImageData Infinity Int16Array Int32Array
    Int8Array Intl Iterator JSON Location Lock LockManager Map Math MessageChannel MessageEvent
    MessagePort NaN Navigator NavigatorUAData Number Object OffscreenCanvas Performance
    PerformanceEntry PerformanceMark PerformanceMeasure PerformanceObserver
    PerformanceObserverEntryList ProgressEvent Promise PromiseRejectionEvent Proxy
    QuotaExceededError RangeError ReadableByteStreamController ReadableStream
    ReadableStreamBYOBReader ReadableStreamBYOBRequest ReadableStreamDefaultController
    ReadableStreamDefaultReader ReferenceError Reflect RegExp Request Response Set
    SharedArrayBuffer Storage String SubtleCrypto SuppressedError Symbol SyntaxError Temporal
    TextDecoder TextDecoderStream TextEncoder TextEncoderStream TransformStream
    TransformStreamDefaultController TypeError URIError URL URLPattern URLSearchParams
    Uint16Array Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakRef WeakSet WebAssembly
    WebSocket Window Worker WritableStream WritableStreamDefaultController
    WritableStreamDefaultWriter alert atob btoa caches clearImmediate clearInterval clearTimeout
    close closed confirm console createImageBitmap crypto decodeURI decodeURIComponent encodeURI
    encodeURIComponent escape eval fetch global globalThis isFinite isNaN localStorage location
    name navigator onbeforeunload onerror onload onunhandledrejection onunload parseFloat
    parseInt performance process prompt queueMicrotask reportError self sessionStorage
    setImmediate setInterval setTimeout structuredClone undefined unescape window require
""")

_OF_OURS = _words("""
    args client fs globals mcpClient skills utils Decimal GatewayError NetworkError PolicyError
    RateLimitError ToolError ValidationError
""")

# `await` calls `then`, JSON.stringify calls `toJSON`, and each service has an index.ts.
NOT_FOR_FUNCTIONS = OF_EVERY_OBJECT | {"default", "index", "then", "toJSON"}
NOT_FOR_SERVICES = NOT_FOR_FUNCTIONS | KEYWORDS | _OF_DENO | _OF_OURS
