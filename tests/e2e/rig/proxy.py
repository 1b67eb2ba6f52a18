"""A CONNECT proxy that leads to one loopback port and nowhere else."""

from __future__ import annotations

import contextlib
import select
import socket
import socketserver

from .service import Listener


class _Tunnel(socketserver.StreamRequestHandler):
    # Unbuffered, so that no byte meant for the tunnel is read along with the headers.
    rbufsize = 0
    disable_nagle_algorithm = True
    server: Listener

    def handle(self) -> None:
        proxy = self.server.owner
        asked = self.rfile.readline().decode(errors="replace").split()[:2]
        while self.rfile.readline().strip():
            pass
        if asked != ["CONNECT", f"localhost:{proxy.target_port}"]:
            proxy.refused.append(" ".join(asked))
            self.wfile.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
            return
        with contextlib.suppress(OSError), \
                socket.create_connection(("127.0.0.1", proxy.target_port)) as target:
            proxy.outgoing_ports.add(target.getsockname()[1])
            self.wfile.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
            other = {self.connection: target, target: self.connection}
            while True:
                for source in select.select(list(other), [], [])[0]:
                    data = source.recv(65536)
                    if not data:
                        return
                    other[source].sendall(data)


class Proxy:
    def __init__(self, target_port: int):
        self.target_port = target_port
        self.refused: list[str] = []
        # Lets a test tell which of the target's requests came this way.
        self.outgoing_ports: set[int] = set()
        self._listener = Listener(_Tunnel, self)
        self.url = f"http://127.0.0.1:{self._listener.port}"

    def close(self) -> None:
        self._listener.close()
