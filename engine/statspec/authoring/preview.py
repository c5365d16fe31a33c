"""A server on loopback for one page, which reloads in the browser whenever it is replaced."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from html import escape
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from secrets import token_hex

from statspec.problems import InputError

HOST = "127.0.0.1"
_POLICY = b"default-src 'none';"  # the report's own, which forbids every script
_RELOAD = """<script nonce="%(version)s">
setInterval(async () => {
  const reply = await fetch("/version").catch(() => null);
  if (reply && await reply.text() !== "%(version)s") location.reload();
}, 250);
</script>"""
_MESSAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>statspec</title>
<body style="font: 1rem/1.5 system-ui; margin: 2rem"><h1>{}</h1><pre style="white-space: pre-wrap">{}</pre>"""


class Preview(ThreadingHTTPServer):
    current: tuple[bytes, bytes]  # a version and its page, replaced together

    def show(self, page: bytes) -> None:
        version = token_hex(8)
        page = page.replace(
            _POLICY, _POLICY + f" script-src 'nonce-{version}'; connect-src 'self';".encode(), 1
        )
        self.current = version.encode(), page + (_RELOAD % {"version": version}).encode()

    def show_text(self, heading: str, text: str = "") -> None:
        self.show(_MESSAGE.format(escape(heading), escape(text)).encode())


class _Handler(BaseHTTPRequestHandler):
    server: Preview

    def do_GET(self) -> None:
        version, page = self.server.current
        body = {"/": page, "/report.html": page, "/version": version}.get(self.path.partition("?")[0])
        # Another site could point its own name at loopback, and would then send that name.
        if self.headers.get("Host", "").rsplit(":", 1)[0] not in (HOST, "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN)
        elif body is None:
            self.send_error(HTTPStatus.NOT_FOUND)
        else:
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(body)

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_: object) -> None:
        """The terminal is for builds."""


@contextmanager
def serving(port: int) -> Iterator[Preview]:
    try:
        preview = Preview((HOST, port), _Handler)
    except OSError as error:
        raise InputError(f"cannot listen on port {port}: {error.strerror}. Choose another --port.") from None
    preview.show_text("Building…")
    with preview:
        threading.Thread(target=preview.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield preview
        finally:
            preview.shutdown()
