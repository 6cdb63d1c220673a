"""Blocks cross-site requests, which a browser lets any page send to a loopback port."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK_HOST = "127.0.0.1"
_ALLOWED_HOSTS = (LOOPBACK_HOST, "localhost")

_RESPONSE_HEADERS = frozendict(
    {
        # With Trusted Types and no policy, the browser refuses to parse any string as markup.
        "Content-Security-Policy": (
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
            "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
            "require-trusted-types-for 'script'; trusted-types 'none'"
        ),
        "Cross-Origin-Opener-Policy": "same-origin",
        "Cross-Origin-Resource-Policy": "same-origin",
        "Referrer-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-cache",
    }
)


def _get_rejection_reason(scope: Scope) -> str | None:
    """Return why the request is forbidden, or None if it is allowed."""
    headers = Headers(scope=scope)
    host = headers.get("host", "").lower()
    # The host name check stops DNS rebinding. The port is ignored, as an SSH tunnel changes it.
    if host.partition(":")[0] not in _ALLOWED_HOSTS:
        return (
            f"The Host header is not allowed. Open the explorer at {' or '.join(_ALLOWED_HOSTS)}."
        )

    origin = headers.get("origin")
    if scope["method"] in ("GET", "HEAD") and origin is None:
        # Image and script requests have no Origin header. Cross-site navigation is allowed.
        is_same_origin = headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        is_allowed = is_same_origin or headers.get("sec-fetch-dest") == "document"
    else:
        is_allowed = origin == f"http://{host}"
    return None if is_allowed else "The explorer accepts only same-origin requests."


class SecurityMiddleware:
    """Rejects cross-site requests and adds security headers to every response."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        reason = _get_rejection_reason(scope) if scope["type"] == "http" else None
        app = PlainTextResponse(reason, status_code=403) if reason else self.app
        await app(scope, receive, send_with_headers)
