"""Serves a folder on loopback until its standard input closes, and misbehaves on request.

usage: web_server.py FOLDER [PEM]     with PEM (a key and its certificate), it speaks TLS; it prints its port

/error/...  answers 500          /stall/...  never answers       /cut/PATH       sends half of PATH
/loop/...   redirects to itself  /to?URL     redirects to URL    /private/PATH   needs "X-Token: secret"
/unsized/PATH  sends PATH without saying how long it is
"""
import http.server
import pathlib
import ssl
import sys
import threading
import urllib.parse

FOLDER = pathlib.Path(sys.argv[1])


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self, status: int, body: bytes = b"", location: str = "") -> None:
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        if location:
            self.send_header("Location", location)
        self.end_headers()
        self.wfile.write(body)

    def send_file(self, path: str, manner: str = "") -> None:
        file = FOLDER / path
        if not file.is_file():
            self.answer(404, b"no such file")
        elif manner in ("cut", "unsized"):
            body = file.read_bytes()
            self.send_response(200)
            if manner == "cut":
                self.send_header("Content-Length", str(len(body)))
                body = body[: len(body) // 2]
            self.end_headers()
            self.wfile.write(body)
            self.close_connection = True
        else:
            self.answer(200, file.read_bytes())

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        path = urllib.parse.unquote(path).lstrip("/")
        manner, _, rest = path.partition("/")
        if manner == "error":
            self.answer(500, b"broken")
        elif manner == "stall":
            threading.Event().wait()
        elif manner == "loop":
            self.answer(302, location=self.path)
        elif manner == "to":
            self.answer(302, location=query)
        elif manner == "private" and self.headers.get("X-Token") != "secret":
            self.answer(403)
        elif manner in ("private", "cut", "unsized"):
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
