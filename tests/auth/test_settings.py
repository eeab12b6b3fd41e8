import pytest

from sluicegate.config import load_config
from sluicegate.core.errors import ConfigError

ISSUER = {"issuer": "https://login.example"}
CONSOLE = {**ISSUER, "console_client_id": "c"}


@pytest.mark.parametrize(
    ("server", "message"),
    [
        ({"http": "192.0.2.1:8750"}, "http listens beyond loopback without TLS"),
        ({"grpc": "[::]:8751"}, "grpc listens beyond loopback without TLS"),
        ({"http": "localhost.example:80"}, "beyond loopback"),
        ({"http": "0.0.0.0:8750", "unsafe_plaintext": True}, "Set public_url"),
        ({"http": "8750"}, "HOST:PORT"),
        ({"http": "http://127.0.0.1:8750"}, "HOST:PORT"),
        ({"http": "127.0.0.1:99999"}, "HOST:PORT"),
        ({"tls_cert": "a.pem"}, "go together"),
        ({"grpc_client_ca": "a.pem"}, "needs TLS"),
        ({"public_url": "gate.example"}, "a scheme and a host only"),
        ({"public_url": "https://gate.example/mcp"}, "a scheme and a host only"),
        ({"allowed_hosts": ["*"]}, "whole host names"),
    ],
)
def test_an_unsafe_or_unclear_listener_is_refused(site, server, message):
    site.configure(server=server)
    with pytest.raises(ConfigError, match=message):
        load_config(site.path)


def test_the_public_url_has_one_spelling(site):
    server = {"http": "0.0.0.0:80", "unsafe_plaintext": True}
    site.configure(server=server | {"public_url": "HTTPS://Gate.Example:443/"})
    assert load_config(site.path).server.url == "https://gate.example"


@pytest.mark.parametrize(
    ("providers", "message"),
    [
        ({"corp": {"issuer": "http://login.example"}}, "https://"),
        ({"corp": {**ISSUER, "jwks_uri": "file:///keys"}}, "https://"),
        ({"a:b": ISSUER}, "a provider's name"),
        ({"a": ISSUER, "b": ISSUER}, "same issuer"),
        ({"corp": {**ISSUER, "role_scopes": {"r": ["audit"]}}}, "Did you mean 'audit:read'"),
        ({"corp": CONSOLE}, "nobody could use the console"),
        ({"corp": {**CONSOLE, "audience": "c", "role_scopes": {"r": ["approve"]}}}, "ID token"),
    ],
)
def test_an_unsafe_provider_is_refused(site, providers, message):
    site.configure(auth={"providers": providers})
    with pytest.raises(ConfigError, match=message):
        load_config(site.path)
