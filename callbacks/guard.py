"""Who may reach the server."""

import secrets
from urllib.parse import urlsplit

from flask import Flask, Response, redirect, request
from werkzeug.wrappers import Response as BaseResponse

from pca_studio.locale import LANGUAGES, Message, Translator

_LOOPBACK_NAMES = {"localhost", "127.0.0.1", "::1"}
_COOKIE = "pca-studio-access"
_HEADERS = {
    # Dash and Plotly need inline and evaluated code. Nothing may come from, or go to, another site.
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def register(server: Flask, token: str | None) -> None:
    """Without a token only this computer's own names are answered, which defeats DNS rebinding."""

    def holds_token(given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(), str(token).encode())

    @server.before_request
    def admit() -> BaseResponse | None:
        if _from_another_site() or (token is None and urlsplit(f"//{request.host}").hostname not in _LOOPBACK_NAMES):
            return _refusal(Message("PCA Studio answers only its own page."))
        if token is None:
            return None
        if holds_token(request.args.get("token")):
            reply = redirect("/")  # takes the token out of the address bar
            reply.set_cookie(_COOKIE, token, httponly=True, samesite="Lax")
            return reply
        if holds_token(request.cookies.get(_COOKIE)):
            return None
        return _refusal(Message("Open PCA Studio with the whole link that you were given, including its token."))

    @server.after_request
    def restrict(reply: Response) -> Response:
        reply.headers.update(_HEADERS)
        return reply


def _from_another_site() -> bool:
    origin = request.headers.get("Origin")
    if origin is not None:
        return origin.partition("://")[2] != request.host
    follows_a_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
    return request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not follows_a_link


def _refusal(message: Message) -> Response:
    return Response("\n".join(Translator(language)(message) for language in LANGUAGES), 403, mimetype="text/plain")
