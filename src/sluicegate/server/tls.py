"""TLS for both listeners, from one certificate. gRPC may also ask clients for theirs."""

import ssl
from pathlib import Path
from typing import Any

import grpc

from sluicegate.core.errors import ConfigError
from sluicegate.core.listeners import ServerSettings
from sluicegate.core.settings import read_text


def uvicorn_options(settings: ServerSettings) -> dict[str, Any]:
    """For `uvicorn.Config`: TLS, and whose word to take for a client's address."""
    options: dict[str, Any] = {
        "proxy_headers": bool(settings.trusted_proxies),
        "forwarded_allow_ips": [str(network) for network in settings.trusted_proxies],
    }
    if settings.tls_cert and settings.tls_key:
        context = _context(settings.tls_cert, settings.tls_key)
        options["ssl_context_factory"] = lambda *_: context
    return options


def grpc_credentials(settings: ServerSettings) -> grpc.ServerCredentials | None:
    """None means plain text."""
    if not (settings.tls_cert and settings.tls_key):
        return None
    # gRPC reports a bad file only as a port that it could not bind, so OpenSSL looks first.
    context = _context(settings.tls_cert, settings.tls_key)
    roots = None
    if settings.grpc_client_ca:
        roots = read_text(settings.grpc_client_ca).encode()
        try:
            context.load_verify_locations(settings.grpc_client_ca)
        except ssl.SSLError:
            raise ConfigError(
                f"server.grpc_client_ca: {settings.grpc_client_ca} holds no PEM certificate."
            ) from None
    pair = read_text(settings.tls_key).encode(), read_text(settings.tls_cert).encode()
    return grpc.ssl_server_credentials([pair], roots, require_client_auth=roots is not None)


def _context(cert: Path, key: Path) -> ssl.SSLContext:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)  # TLS 1.2 and later
    try:
        context.load_cert_chain(cert, key, password="")  # never prompt
    except ssl.SSLError:
        raise ConfigError(
            f"server.tls_cert: {cert} and {key} are not a PEM certificate and its own "
            "unencrypted key."
        ) from None
    except OSError as error:
        raise ConfigError(f"server.tls_cert: {cert} or {key}: {error.strerror}.") from None
    return context
