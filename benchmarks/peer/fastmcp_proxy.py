"""FastMCP at its fast setting: one connected client, shared by all requests. It runs in its own
environment."""

import asyncio
import sys

import uvloop
from fastmcp import Client
from fastmcp.experimental.transforms.code_mode import CodeMode
from fastmcp.server import create_proxy


async def main(upstream: str, port: str, mode: str) -> None:
    async with Client(upstream) as client:
        proxy = create_proxy(client)
        if mode == "code":
            proxy.add_transform(CodeMode(max_tool_calls=1000))
        await proxy.run_http_async(
            port=int(port), show_banner=False, log_level="error", json_response=True
        )


if __name__ == "__main__":
    with asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:
        runner.run(main(*sys.argv[1:]))
