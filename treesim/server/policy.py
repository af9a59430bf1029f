"""Who may call the server, and how much they may ask of it."""

import ipaddress
from dataclasses import dataclass, field

_TAKE_FILES = ("/v1/diff", "/v1/redline", "/pages/diff", "/pages/verify")


@dataclass(frozen=True)
class Limits:
    body_bytes: int
    upload_bytes: int  # of a body that may hold files
    batch: int  # items of one list
    queue: int  # requests that wait, in each lane

    def bytes_for(self, path: str) -> int:
        return self.upload_bytes if path in _TAKE_FILES else self.body_bytes


@dataclass(frozen=True)
class Access:
    key: str = field(default="", repr=False)
    hosts: frozenset[str] = frozenset()  # names, besides localhost
    origins: frozenset[str] = frozenset()  # besides the server's own

    def knows_host(self, name: str) -> bool:
        """A hostile page can point a name of its own at this machine, but not an address."""
        try:
            return bool(ipaddress.ip_address(name))
        except ValueError:
            return name == "localhost" or name in self.hosts
