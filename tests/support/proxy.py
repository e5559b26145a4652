"""A loopback proxy for a loopback server, which fails on demand."""

import socket
import threading
from contextlib import suppress


class Proxy:
    def __init__(self, port):
        self.down = False
        """While set, it hangs up on every new connection."""
        self.lose_answer_to = None
        """Once the client has sent these bytes, it hangs up in place of passing on the answer."""
        self._upstream = ("127.0.0.1", port)
        self._sockets = []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def drop_connections(self):
        while self._sockets:
            _hang_up(self._sockets.pop())

    def close(self):
        _hang_up(self._listener)
        self.drop_connections()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                if self.down:
                    _hang_up(client)
                    continue
                server, doomed = socket.create_connection(self._upstream), threading.Event()
                self._sockets += [client, server]
                for relay in (self._requests, self._answers):
                    threading.Thread(
                        target=relay, args=(client, server, doomed), daemon=True
                    ).start()

    def _requests(self, client, server, doomed):
        with suppress(OSError):
            while data := client.recv(65536):
                if self.lose_answer_to and self.lose_answer_to in data:
                    self.lose_answer_to = None
                    doomed.set()
                server.sendall(data)
        _hang_up(server)

    def _answers(self, client, server, doomed):
        with suppress(OSError):
            while (data := server.recv(65536)) and not doomed.is_set():
                client.sendall(data)
        _hang_up(client)


def _hang_up(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    connection.close()
