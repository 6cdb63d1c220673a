"""Restricts the explorer's data to the account that started it.

Every account on a machine can connect to a loopback port. On Linux the kernel identifies the
client; elsewhere the client sends a token. The token is never a cookie, because a browser sends
cookies to every port of a host, including other accounts' servers.
"""

import os
import secrets
import socket
import struct
import sys

from starlette.requests import Request

from thes.web.security import LOOPBACK_HOST

type Address = tuple[str, int]

# From linux/netlink.h, linux/sock_diag.h and linux/inet_diag.h.
_NETLINK_SOCK_DIAG = 4
_SOCK_DIAG_BY_FAMILY = 20
_NLM_F_REQUEST = 1
_TCP_LISTEN = 10
_ALL_BITS = 0xFFFFFFFF
_HEADER = struct.Struct("=IHH8x")  # nlmsghdr: length, type, flags
_REQUEST = struct.Struct("=BB2xI36s4xII")  # inet_diag_req_v2: family, protocol, states, id, cookie
_ENDPOINTS = struct.Struct("!HH16s16s")  # inet_diag_sockid: ports, addresses
_RESPONSE = struct.Struct("=xB62xII")  # inet_diag_msg: state, uid, inode


def get_peer_uid(client: Address, server: Address) -> int | None:
    """Return the uid that owns the `client` socket of a loopback connection, or None."""
    if sys.platform != "linux":
        return None
    addresses = socket.inet_aton(client[0]), socket.inet_aton(server[0])
    endpoints = _ENDPOINTS.pack(client[1], server[1], *addresses)
    header = _HEADER.pack(_HEADER.size + _REQUEST.size, _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST)
    request = _REQUEST.pack(
        socket.AF_INET, socket.IPPROTO_TCP, _ALL_BITS, endpoints, _ALL_BITS, _ALL_BITS
    )
    try:
        with socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, _NETLINK_SOCK_DIAG) as netlink:
            netlink.send(header + request)
            response = netlink.recv(8192, socket.MSG_DONTWAIT)
    except OSError:
        return None
    if _HEADER.unpack_from(response)[1] != _SOCK_DIAG_BY_FAMILY:
        return None
    state, uid, inode = _RESPONSE.unpack_from(response, _HEADER.size)
    # A closed socket has inode 0 and may report uid 0. With no such connection, the kernel
    # reports a listener on the client's port.
    return uid if inode and state != _TCP_LISTEN else None


def can_identify_peers() -> bool:
    with (
        socket.create_server((LOOPBACK_HOST, 0)) as listener,
        socket.create_connection(listener.getsockname()) as client,
    ):
        return get_peer_uid(client.getsockname(), listener.getsockname()) is not None


class AccessPolicy:
    """Authorizes a request by its bearer token or, unless `require_token`, by its peer uid."""

    def __init__(self, require_token: bool = False) -> None:
        self.token = secrets.token_urlsafe(24)
        self.requires_token = require_token or not can_identify_peers()

    def is_authorized(self, request: Request) -> bool:
        authorization = request.headers.get("authorization", "")
        if secrets.compare_digest(authorization.encode(), f"Bearer {self.token}".encode()):
            return True
        if self.requires_token or request.client is None:
            return False
        return get_peer_uid(request.client, request.scope["server"]) == os.geteuid()
