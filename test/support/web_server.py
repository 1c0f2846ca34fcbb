"""Serves a folder on loopback until its standard input closes, and misbehaves on request.

usage: web_server.py FOLDER [PEM]     with PEM (a key and its certificate), it speaks TLS; it prints its port

/error/...      answers 500                    /stall/...      never answers
/loop/...       redirects to itself            /to?URL         redirects to URL
/status/N/...   answers N, with a Location     /endless/...    answers 404 with a body that never ends
/cut/PATH       sends half of PATH             /cut-unsized/PATH   the same, without saying how long it is
/unsized/PATH   sends all of it in that way    /gzip/PATH      sends PATH gzip-encoded, asked or not
/private/PATH   needs "X-Token: secret"        /guarded/PATH   needs the user me:hush, or token=hush in the query
/login/...      answers 200 with a web page    /busy/N/PATH    answers 503 with "Retry-After: N", every other time
/cut-gzip/PATH  sends a gzip stream that ends early

Asked as a proxy, it serves the path of the URL.
"""
import base64
import gzip
import http.server
import itertools
import pathlib
import ssl
import sys
import threading
import urllib.parse

FOLDER = pathlib.Path(sys.argv[1])
IS_BUSY = itertools.cycle([True, False])


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self, status: int, body: bytes = b"", **headers: str) -> None:
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def send_file(self, path: str, manner: str = "") -> None:
        file = FOLDER / path
        if not file.is_file():
            self.answer(404, b"no such file")
        elif manner in ("cut", "unsized", "cut-unsized"):
            body = file.read_bytes()
            self.send_response(200)
            self.send_header("Content-Type", "application/octet-stream")
            if manner == "cut":
                self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body if manner == "unsized" else body[: len(body) // 2])
            self.close_connection = True
        elif manner == "cut-gzip":
            self.answer(200, gzip.compress(file.read_bytes())[:-9], Content_Encoding="gzip")
        elif manner == "gzip":
            body = file.read_bytes()
            self.answer(200, gzip.compress(body[:2]) + gzip.compress(body[2:]), Content_Encoding="gzip")
        else:
            self.answer(200, file.read_bytes(), Content_Type="application/octet-stream")

    def has_credentials(self, query: str) -> bool:
        user = "Basic " + base64.b64encode(b"me:hush").decode()
        return self.headers.get("Authorization") == user or "token=hush" in query.split("&")

    def do_GET(self) -> None:
        url = urllib.parse.urlsplit(self.path)
        path = urllib.parse.unquote(url.path).lstrip("/")
        manner, _, rest = path.partition("/")
        number, _, after_number = rest.partition("/")
        if manner == "error":
            self.answer(500, b"broken")
        elif manner == "stall":
            threading.Event().wait()
        elif manner == "loop":
            self.answer(302, Location=self.path)
        elif manner == "to":
            self.answer(302, Location=url.query)
        elif manner == "status":
            self.answer(int(number), Location="/" + after_number)
        elif manner == "endless":
            self.send_response(404)
            self.end_headers()
            while True:
                self.wfile.write(bytes(4096))
        elif manner == "login":
            self.answer(200, b"\n<head><title>Log in</title></head>", Content_Type="text/html; charset=utf-8")
        elif manner == "busy" and next(IS_BUSY):
            self.answer(503, Retry_After=number)
        elif manner == "busy":
            self.send_file(after_number)
        elif manner == "private" and self.headers.get("X-Token") != "secret":
            self.answer(403)
        elif manner == "guarded" and not self.has_credentials(url.query):
            self.answer(401)
        elif manner in ("private", "guarded", "cut", "unsized", "cut-unsized", "gzip", "cut-gzip"):
            self.send_file(rest, manner)
        else:
            self.send_file(path)

    def log_message(self, format: str, *args: object) -> None:
        pass


class Server(http.server.ThreadingHTTPServer):
    def handle_error(self, request: object, client_address: object) -> None:
        """A client that hangs up is what the tests expect."""


server = Server(("127.0.0.1", 0), Handler)
if len(sys.argv) > 2:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(sys.argv[2])
    server.socket = context.wrap_socket(server.socket, server_side=True)
threading.Thread(target=server.serve_forever, daemon=True).start()
print(server.server_port, flush=True)
sys.stdin.read()
