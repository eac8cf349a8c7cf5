"""A folder on a web server, for a browser to visit."""

import threading
from contextlib import contextmanager

from relupoly_book.serve import local_server


@contextmanager
def served(folder):
    """Yield its address."""
    with local_server(folder, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
