"""The HTTP server, bound to the loopback interface."""

import errno
import socket

import uvicorn
from starlette.types import ASGIApp
from threadpoolctl import threadpool_limits

from thes.errors import ThesError
from thes.web.security import LOOPBACK_HOST


def create_listener(port: int) -> socket.socket:
    """Return a listening socket, which queues connections until the server starts."""
    try:
        listener = socket.create_server((LOOPBACK_HOST, port))
    except OSError as error:
        cause = (
            f"Port {port} is in use, possibly by `thes serve` (http://{LOOPBACK_HOST}:{port}/)."
            if error.errno == errno.EADDRINUSE
            else f"Cannot listen on port {port}: {error.strerror}."
        )
        raise ThesError(
            f"{cause} Pass another port to --port, or use --port 0 for any free port."
        ) from error
    # Connections inherit TCP_NODELAY, which avoids a 40 ms delayed ACK before each response body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def get_base_url(listener: socket.socket) -> str:
    return f"http://{LOOPBACK_HOST}:{listener.getsockname()[1]}/"


def create_server(app: ASGIApp) -> uvicorn.Server:
    """Create the server, and limit this process to one BLAS thread."""
    # A query's matrices are small. On a busy machine, each synchronization of BLAS threads
    # waits for the scheduler, which adds seconds to sense clustering.
    threadpool_limits(1, user_api="blas")
    config = uvicorn.Config(
        app, log_level="warning", ws="none", lifespan="off", proxy_headers=False
    )
    return uvicorn.Server(config)
