"""A 2024-11-05 server on stdio that misbehaves on request. It logs all it reads to heard.jsonl."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

names = [
    "echo",
    "pid",
    "environment",
    "die",
    "hang",
    "block",
    "big",
    "launch",
    "grow",
    "ask",
    "noisy",
    "deep",
    "busy",
]
held = []


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def answer(request, value):
    send(id=request["id"], result={"content": [{"type": "text", "text": json.dumps(value)}]})


def call(request, line, name, arguments):
    if name == "echo":
        answer(request, {"line": "|" + line})
    elif name == "pid":
        answer(request, os.getpid())
    elif name == "environment":
        answer(request, dict(os.environ))
    elif name == "die":
        os._exit(1)
    elif name == "hang":
        held.append((request, arguments))
        if len(held) == arguments.get("until"):
            for waiting in reversed(held):
                answer(*waiting)
    elif name == "block":
        time.sleep(600)
    elif name == "big":
        result = {"content": [{"type": "text", "text": "x" * arguments["size"]}]}
        if arguments.get("id_last"):
            print(json.dumps({"result": result, "jsonrpc": "2.0", "id": request["id"]}), flush=True)
        else:
            send(id=request["id"], result=result)
    elif name == "launch":
        answer(request, subprocess.Popen(["sleep", "600"]).pid)
    elif name == "grow":
        names.append("grown")
        send(method="notifications/tools/list_changed")
        answer(request, {})
    elif name == "ask":
        send(id=request["id"], method="ping")
        send(id="s", method="sampling/createMessage", params={})
        answer(request, [json.loads(sys.stdin.readline()) for _ in range(2)])
    elif name == "noisy":
        print("INFO starting\n\n[1, 2]\n" + json.dumps({"id": request["id"], "result": "a log"}))
        sys.stdout.flush()
        sys.stdout.buffer.write(b"\xff\xfe\n")
        print("on stderr", file=sys.stderr, flush=True)
        reply = {"jsonrpc": "2.0", "id": str(request["id"]), "result": {"structuredContent": [7]}}
        print(json.dumps([reply]), end="\r\n", flush=True)
    elif name == "deep":
        nest = "[" * 50_000 + "]" * 50_000
        print(f'{{"jsonrpc":"2.0","id":{request["id"]},"result":{nest}}}', flush=True)
    elif name == "busy":
        held.append(None)
        if len(held) < 3:
            send(id=request["id"], error={"code": 429, "message": "Slow down"})
        else:
            answer(request, len(held))


for line in sys.stdin:
    with Path("heard.jsonl").open("a") as log:
        log.write(line)
    request = json.loads(line)
    method, params = request["method"], request.get("params", {})
    if method == "initialize":
        info = {"name": "unruly", "version": "1"}
        result = {"protocolVersion": "2024-11-05", "capabilities": {}, "serverInfo": info}
        send(id=request["id"], result=result)
    elif method == "tools/list":
        tools = [{"name": name, "inputSchema": {"type": "object"}} for name in names]
        send(id=request["id"], result={"tools": tools})
    elif method == "tools/call":
        call(request, line, params["name"], params["arguments"])
    elif "id" in request:
        if "--fragile" in sys.argv:
            sys.exit(1)
        send(id=request["id"], error={"code": -32601, "message": "Method not found"})
