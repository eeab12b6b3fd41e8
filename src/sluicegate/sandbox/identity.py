"""The certificates with which a gateway and a runner know each other."""

import ssl
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from sluicegate.core.errors import ConfigError
from sluicegate.core.settings import read_text


@dataclass(frozen=True, slots=True)
class Identity:
    ca: bytes
    certificate: bytes
    key: bytes = field(repr=False)

    @classmethod
    def load(cls, ca: Path, certificate: Path, key: Path) -> Self:
        identity = cls(*(read_text(path).encode() for path in (ca, certificate, key)))
        # gRPC would only fail each handshake, without saying why.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        try:
            context.load_verify_locations(ca)
        except ssl.SSLError:
            raise ConfigError(f"{ca}: not a certificate in PEM form.") from None
        try:
            context.load_cert_chain(certificate, key, password="")
        except ssl.SSLError:
            raise ConfigError(
                f"{certificate} and {key}: not a certificate and its unencrypted key, in PEM form."
            ) from None
        return identity
