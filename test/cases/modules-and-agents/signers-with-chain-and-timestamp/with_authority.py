"""Run a command with `-tsa URL` added, while a timestamp authority answers at that URL on the loopback address."""
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path


class Authority(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        Path("query").write_bytes(self.rfile.read(int(self.headers["Content-Length"])))
        reply = subprocess.check_output(["openssl", "ts", "-reply", "-config", "openssl.cnf", "-queryfile", "query"])
        self.send_response(200)
        self.send_header("Content-Type", "application/timestamp-reply")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)


server = HTTPServer(("127.0.0.1", 0), Authority)
threading.Thread(target=server.serve_forever, daemon=True).start()
sys.exit(subprocess.call([*sys.argv[1:], "-tsa", f"http://127.0.0.1:{server.server_port}/"]))
