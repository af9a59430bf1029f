"""Who may call the server, and how much they may ask of it."""

import ipaddress
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Limits:
    body_bytes: int
    batch: int  # items of one list
    queue: int  # requests that wait, in each lane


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
