"""What the suite needs around the gateway: tools with fixed names, and a way in without a token."""

import base64
import contextlib
import select
import socket
import socketserver
import threading
from urllib.parse import urlsplit

import mcp_types as types

_BYTES = base64.b64encode(bytes(range(32))).decode()
_TEXT = {"type": "string"}

_EVERY_KEYWORD = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "type": "object",
    "$defs": {"address": {"$anchor": "addressDef", "properties": {"city": _TEXT}}},
    "properties": {"address": {"$ref": "#/$defs/address"}, "phone": _TEXT, "email": _TEXT},
    "allOf": [{"anyOf": [{"required": ["phone"]}, {"required": ["email"]}]}],
    "if": {"required": ["address"]},
    "then": {"required": ["phone"]},
    "else": {"required": ["email"]},
    "additionalProperties": False,
}
_MIRRORED = {"type": "object", "properties": {"region": _TEXT | {"x-mcp-header": "Region"}}}


def add_tools(upstream):
    text = {"type": "text", "text": "Some words."}
    image = {"type": "image", "mimeType": "image/png", "data": _BYTES}
    audio = {"type": "audio", "mimeType": "audio/wav", "data": _BYTES}
    resource = {"type": "resource", "resource": {"uri": "test://note", "text": "A note."}}

    def add(name, *content, schema=None, failed=False):
        result = types.CallToolResult.model_validate({"content": content, "isError": failed})
        upstream.tool(name, result, schema=schema, description="For the conformance suite.")

    add("test_simple_text", text)
    add("test_image_content", image)
    add("test_audio_content", audio)
    add("test_embedded_resource", resource)
    add("test_multiple_content_types", text, image, resource)
    add("test_error_handling", text, failed=True)
    add("test_logging_tool", text)
    add("test_streaming_elicitation", text)
    add("test_custom_headers", text, schema=_MIRRORED)
    add("json_schema_2020_12_tool", text, schema=_EVERY_KEYWORD)


@contextlib.contextmanager
def with_token(url, token):
    """A loopback URL whose requests reach `url` with a bearer token, and otherwise unchanged."""
    gateway = urlsplit(url)
    added = f"Authorization: Bearer {token}\r\nConnection: close\r\n".encode()

    class Relay(socketserver.StreamRequestHandler):
        rbufsize = 0

        def handle(self):
            address = gateway.hostname, gateway.port
            with contextlib.suppress(OSError), socket.create_connection(address) as onward:
                onward.sendall(self.rfile.readline() + added)
                other = {self.connection: onward, onward: self.connection}
                while True:
                    for ready in select.select(list(other), [], [])[0]:
                        if not (data := ready.recv(65536)):
                            return
                        other[ready].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}{gateway.path}"
        finally:
            server.shutdown()
