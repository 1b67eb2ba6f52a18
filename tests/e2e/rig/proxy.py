"""A proxy, for CONNECT and for plain HTTP, that leads to one loopback port and nowhere else."""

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
        first = self.rfile.readline()
        origin = f" http://127.0.0.1:{proxy.target_port}/".encode()
        tunnel = first.startswith(f"CONNECT localhost:{proxy.target_port} ".encode())
        if not tunnel and origin not in first:
            proxy.refused.append(first.decode(errors="replace"))
            self.wfile.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
            return
        with contextlib.suppress(OSError), \
                socket.create_connection(("127.0.0.1", proxy.target_port)) as target:
            proxy.outgoing_ports.add(target.getsockname()[1])
            if tunnel:
                while self.rfile.readline().strip():
                    pass
                self.wfile.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
            else:
                target.sendall(first.replace(origin, b" /"))
            while True:
                for source in select.select([self.connection, target], [], [])[0]:
                    data = source.recv(65536)
                    if not data:
                        return
                    if source is target:
                        self.connection.sendall(data)
                    else:
                        target.sendall(data.replace(origin, b" /"))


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
