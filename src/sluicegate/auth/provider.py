"""A company's identity provider: its access tokens, and OpenID sign-in for the console."""

import asyncio
import base64
import contextlib
import hashlib
import logging
import math
import time
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote_plus, urlencode

import jwt

from sluicegate.auth import grants
from sluicegate.auth.failures import RefusedError
from sluicegate.auth.settings import ProviderSettings, protected_url
from sluicegate.auth.tokens import Claims, peek, verified
from sluicegate.core import exact
from sluicegate.core.errors import Code, GatewayError
from sluicegate.core.model import Principal

log = logging.getLogger(__name__)

LEEWAY_SECONDS = 30
# Public-key algorithms only: with HMAC, anyone could sign with the published key.
_ALGORITHMS = (
    *(f"{kind}{bits}" for kind in ("RS", "PS", "ES") for bits in (256, 384, 512)),
    "EdDSA",
)
_FRESH_SECONDS = 300
_STALE_SECONDS = 3600  # how long keys serve while the provider is down
_RETRY_SECONDS = 10  # so that made-up key IDs cannot make us flood the provider
_TIMEOUT_SECONDS = 10
_MAX_BYTES = 1 << 20
_MAX_NAME = 256


class Provider:
    def __init__(self, name: str, settings: ProviderSettings, audiences: Sequence[str]) -> None:
        self.name = name
        self.settings = settings
        self._audiences = (settings.audience,) if settings.audience else audiences
        self._metadata: Claims = {}
        self._keys: list[Claims] = []
        self._fetched_at = self._tried_at = -math.inf
        self._fetching = asyncio.Lock()

    async def verify(self, token: str) -> Principal:
        claims = await self._verified(token, self._audiences)
        named = [
            scope
            for text in _texts(claims, self.settings.scopes_claim)
            for scope in text.split()
            if grants.is_scope(scope)
        ]
        # Not the signature, which can be respelt: that would undo a revocation.
        return self._principal(claims, named, _digest(token.rpartition(".")[0])[:22])

    async def sign_in_url(self, redirect_uri: str, state: str, verifier: str) -> str:
        """Where a browser signs in, by the code flow with PKCE. `verifier` is a fresh secret."""
        endpoint = await self._endpoint("authorization_endpoint")
        query = {
            "response_type": "code",
            "client_id": self.settings.console_client_id,
            "redirect_uri": redirect_uri,
            "scope": " ".join(grants.unique(("openid", *self.settings.console_scopes))),
            "state": state,
            "nonce": _digest(f"nonce:{verifier}"),
            "code_challenge": _digest(verifier),
            "code_challenge_method": "S256",
        }
        return f"{endpoint}{'&' if '?' in endpoint else '?'}{urlencode(query)}"

    async def sign_in(self, redirect_uri: str, code: str, verifier: str) -> Principal:
        client_id = self.settings.console_client_id or ""
        form = {
            "grant_type": "authorization_code",
            "code": code,
            "redirect_uri": redirect_uri,
            "code_verifier": verifier,
        }
        headers = {}
        if secret := self.settings.console_client_secret:
            pair = f"{quote_plus(client_id)}:{quote_plus(secret.get_secret_value())}"
            headers["Authorization"] = f"Basic {base64.b64encode(pair.encode()).decode()}"
        else:
            form["client_id"] = client_id
        answer = await self._fetch(await self._endpoint("token_endpoint"), form, headers)
        if not isinstance(answer.get("id_token"), str):
            log.warning("Provider %s refused a sign-in: %.60r", self.name, answer.get("error"))
            raise RefusedError("sign_in")
        claims = await self._verified(answer["id_token"], (client_id,))
        ours = claims.get("azp", client_id) == client_id
        if not ours or claims.get("nonce") != _digest(f"nonce:{verifier}"):
            raise RefusedError("sign_in")
        return self._principal(claims, (), None)

    def _principal(self, claims: Claims, named: Sequence[str], token_id: str | None) -> Principal:
        settings = self.settings
        name = _claim(claims, settings.principal_claim)
        if not _is_name(name):
            raise RefusedError("claims")
        if settings.principal_claim == "email" and claims.get("email_verified") in (False, "false"):
            raise RefusedError("claims")
        roles = grants.unique(_texts(claims, settings.roles_claim))
        scopes = grants.unique(named)
        if settings.role_scopes:
            # Many providers let anyone ask for any scope, so roles set the ceiling.
            ceiling = grants.unique(s for role in roles for s in settings.role_scopes.get(role, ()))
            scopes = grants.common(scopes, ceiling) if scopes else ceiling
        client = claims.get("client_id") or claims.get("azp")
        return Principal(
            f"{self.name}:{name}",
            roles,
            scopes,
            authenticated_by=f"oidc:{settings.issuer}",
            client_id=f"{self.name}:{client}" if _is_name(client) else None,
            token_id=token_id,
            expires_at=int(claims["exp"]),
        )

    async def _verified(self, token: str, audiences: Sequence[str]) -> Claims:
        header, _ = peek(token)
        algorithm = header.get("alg")
        if algorithm not in _ALGORITHMS:
            raise RefusedError("invalid")
        age = time.monotonic() - self._fetched_at
        # While known keys serve, a slow provider holds up one request and not all of them.
        due = age > (_STALE_SECONDS if self._fetching.locked() else _FRESH_SECONDS)
        if due or not self._key(header):
            await self._refresh()
        if (key := self._key(header)) is None:
            raise RefusedError("invalid")
        return verified(token, key, algorithm, self.settings.issuer, audiences, LEEWAY_SECONDS)

    def _key(self, header: Claims) -> jwt.PyJWK | None:
        for key in self._keys:
            named = "kid" not in header or key.get("kid") == header["kid"]
            fits = key.get("use", "sig") == "sig" and key.get("alg") in (None, header["alg"])
            if named and fits:
                with contextlib.suppress(jwt.PyJWTError, ValueError, TypeError):
                    return jwt.PyJWK(key, header["alg"])
        return None

    async def _refresh(self) -> None:
        async with self._fetching:
            if time.monotonic() - self._tried_at > _RETRY_SECONDS:
                self._metadata = {}  # its endpoints may have moved too
                with contextlib.suppress(GatewayError):  # logged; older keys may still serve
                    url = self.settings.jwks_uri or await self._endpoint("jwks_uri")
                    keys = (await self._fetch(url)).get("keys")
                    if not isinstance(keys, list):
                        raise self._unavailable("its JWKS holds no keys")
                    self._keys = [key for key in keys if isinstance(key, dict)]
                    self._fetched_at = time.monotonic()
                self._tried_at = time.monotonic()
        if time.monotonic() - self._fetched_at > _STALE_SECONDS:
            raise self._error("its keys could not be fetched")

    async def _endpoint(self, name: str) -> str:
        if not self._metadata:
            base = self.settings.issuer.rstrip("/")
            metadata = await self._fetch(f"{base}/.well-known/openid-configuration")
            if metadata.get("issuer") != self.settings.issuer:
                raise self._unavailable("its metadata does not name the configured issuer exactly")
            self._metadata = metadata
        try:
            return protected_url(str(self._metadata.get(name)))
        except ValueError:
            raise self._unavailable(f"its metadata has no https {name}") from None

    async def _fetch(
        self, url: str, form: dict[str, str] | None = None, headers: dict[str, str] | None = None
    ) -> Claims:
        import aiohttp

        method, body = "POST" if form else "GET", bytearray()
        try:
            async with (
                asyncio.timeout(_TIMEOUT_SECONDS),
                aiohttp.ClientSession(trust_env=True, headers=headers) as session,
                session.request(method, url, data=form, allow_redirects=False) as response,
            ):
                async for chunk in response.content.iter_any():
                    body += chunk
                    if len(body) > _MAX_BYTES:
                        raise self._unavailable(f"{url} sent over {_MAX_BYTES} bytes")
        except (aiohttp.ClientError, TimeoutError) as error:
            raise self._unavailable(f"{url} failed with {type(error).__name__}") from None
        with contextlib.suppress(ValueError):
            if isinstance(answer := exact.loads(bytes(body)), dict):
                return answer
        raise self._unavailable(f"{url} answered {response.status}, with no JSON object")

    def _unavailable(self, why: str) -> GatewayError:
        log.warning("Provider %s is unavailable: %s", self.name, why)
        return self._error(why)

    def _error(self, why: str) -> GatewayError:
        message = f"The identity provider {self.name!r} is unavailable: {why}."
        return GatewayError(Code.NETWORK_ERROR, message, status=503, retryable=True)


def _claim(claims: Claims, name: str) -> Any:
    """By its whole name, which may be a URL with dots; or else by a dotted path."""
    if name in claims:
        return claims[name]
    head, _, rest = name.partition(".")
    return _claim(claims[head], rest) if isinstance(claims.get(head), dict) else None


def _texts(claims: Claims, name: str) -> list[str]:
    value = _claim(claims, name)
    return [item for item in (value if isinstance(value, list) else [value]) if _is_text(item)]


def _is_text(value: object) -> bool:
    return isinstance(value, str) and value.isprintable()


def _is_name(value: Any) -> bool:
    return _is_text(value) and 0 < len(value) <= _MAX_NAME


def _digest(text: str) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest()).decode().rstrip("=")
