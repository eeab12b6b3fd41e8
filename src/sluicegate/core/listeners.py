"""The `[server]` section: where the gateway listens, and the address that clients know it by."""

import ipaddress
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, IPvAnyNetwork, field_validator, model_validator

from sluicegate.core.settings import ConfigPath, Settings

_DEFAULT_PORTS = {"http": 80, "https": 443}


def split_address(address: str) -> tuple[str, int]:
    """The host, without IPv6 brackets, and the port."""
    try:
        parts = urlsplit(f"//{address}")
        if parts.hostname and parts.port and parts.netloc == address and "@" not in address:
            return parts.hostname, parts.port
    except ValueError:
        pass
    raise ValueError('an address is HOST:PORT, such as "127.0.0.1:8750" or "[::1]:8750".')


def ip_of(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    ip = ip_of(host)
    return ip.is_loopback if ip else host == "localhost"


def _address(address: str) -> str:
    split_address(address)
    return address.lower()


Address = Annotated[str, AfterValidator(_address)]


class ServerSettings(Settings):
    http: Address = "127.0.0.1:8750"
    grpc: Address = "127.0.0.1:8751"
    public_url: str | None = None
    allowed_hosts: tuple[str, ...] = ()
    trusted_proxies: tuple[IPvAnyNetwork, ...] = ()
    tls_cert: ConfigPath | None = None
    tls_key: ConfigPath | None = None
    grpc_client_ca: ConfigPath | None = None
    unsafe_plaintext: bool = False

    @property
    def url(self) -> str:
        """The gateway's base URL, which is also the issuer of its tokens."""
        return self.public_url or f"{'https' if self.tls_cert else 'http'}://{self.http}"

    @field_validator("public_url")
    @classmethod
    def _origin(cls, url: str | None) -> str | None:
        """Spelt as a browser spells an origin, since issuers and origins compare as text."""
        if url is None:
            return None
        origin = url.lower().rstrip("/")
        parts = urlsplit(origin)
        bare = origin == f"{parts.scheme}://{parts.netloc}" and "@" not in origin
        if parts.scheme not in _DEFAULT_PORTS or not parts.hostname or not bare:
            raise ValueError('give a scheme and a host only, such as "https://gate.example.com".')
        default = parts.port == _DEFAULT_PORTS[parts.scheme]
        return origin.rpartition(":")[0] if default else origin

    @field_validator("allowed_hosts")
    @classmethod
    def _bare_names(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if any(set(name) & set(":/*") for name in names):
            raise ValueError("give whole host names, with no scheme, port or wildcard.")
        return tuple(name.lower() for name in names)

    @model_validator(mode="after")
    def _protected(self) -> Self:
        if bool(self.tls_cert) != bool(self.tls_key):
            raise ValueError("tls_cert and tls_key go together. Set both.")
        if self.grpc_client_ca and not self.tls_cert:
            raise ValueError("grpc_client_ca needs TLS. Set tls_cert and tls_key.")
        for key, address in (("http", self.http), ("grpc", self.grpc)):
            exposed = not is_loopback(split_address(address)[0])
            if exposed and not self.tls_cert and not self.unsafe_plaintext:
                raise ValueError(
                    f"{key} listens beyond loopback without TLS, so tokens would travel in clear. "
                    "Set tls_cert and tls_key, or unsafe_plaintext = true if a proxy adds TLS."
                )
        ip = ip_of(split_address(self.http)[0])
        if ip and ip.is_unspecified and not self.public_url:
            raise ValueError(
                "http listens on every address. Set public_url to the one clients use."
            )
        return self
