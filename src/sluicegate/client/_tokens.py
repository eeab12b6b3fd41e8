"""Access tokens from the gateway's own token endpoint."""

import http.client
import ssl
import threading
import time
from collections.abc import Sequence
from contextlib import closing
from urllib.parse import urlencode, urlsplit

from sluicegate.client._values import Error
from sluicegate.core import exact
from sluicegate.core.listeners import is_loopback

_RENEW_AFTER = 0.8  # of a token's life
_TIMEOUT_SECONDS = 30


class ClientCredentials:
    """Call it for a token, which it renews before expiry. `url` is the gateway's HTTP address."""

    def __init__(
        self,
        url: str,
        client_id: str,
        client_secret: str,
        *,
        scopes: Sequence[str] = (),
        tls: ssl.SSLContext | None = None,
        unsafe_plaintext: bool = False,
    ) -> None:
        self._url = parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("url must be like https://gate.example.com.")
        if parts.scheme == "http" and not (is_loopback(parts.hostname) or unsafe_plaintext):
            raise ValueError("The secret would travel in clear. Use https, or unsafe_plaintext.")
        self._tls = tls
        self._form = {
            "grant_type": "client_credentials",
            "client_id": client_id,
            "client_secret": client_secret,
            **({"scope": " ".join(scopes)} if scopes else {}),
        }
        self._lock = threading.Lock()
        self._token, self._renew_at = "", 0.0

    def __call__(self) -> str:
        with self._lock:
            if (now := time.time()) >= self._renew_at:
                self._token, seconds = self._fetch()
                self._renew_at = now + seconds * _RENEW_AFTER
            return self._token

    def _fetch(self) -> tuple[str, float]:
        host, timeout = self._url.netloc, _TIMEOUT_SECONDS
        connection = (
            http.client.HTTPSConnection(host, timeout=timeout, context=self._tls)
            if self._url.scheme == "https"
            else http.client.HTTPConnection(host, timeout=timeout)
        )
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        try:
            with closing(connection):
                connection.request("POST", "/oauth/token", urlencode(self._form), headers)
                response = connection.getresponse()
                answer = exact.loads(response.read())
            if response.status == 200:
                return answer["access_token"], float(answer["expires_in"])
        except (OSError, http.client.HTTPException, ValueError, LookupError, TypeError) as cause:
            message = f"No token from {host}: {cause}"
            raise Error("NETWORK_ERROR", 503, message, retryable=True) from cause
        code = {400: "UNAUTHENTICATED", 401: "UNAUTHENTICATED", 429: "RATE_LIMITED"}
        reason = answer.get("error_description") if isinstance(answer, dict) else None
        message = f"No token from {host}: {reason or response.reason}"
        raise Error(code.get(response.status, "NETWORK_ERROR"), response.status, message)
