"""The tables of an index, and the way to them from each earlier version."""

from typing import Any

FORMAT_VERSION = 2
# Keys are never used again, so a vector file that holds a key holds that very entry.
# `used` counts up with each add and hit, and `expires` is in seconds since 1970.
_ENTRIES = """(
    key INTEGER PRIMARY KEY AUTOINCREMENT, namespace TEXT NOT NULL, id NOT NULL, used INTEGER NOT NULL, expires REAL,
    text TEXT NOT NULL, payload TEXT NOT NULL, UNIQUE (namespace, id)
)"""
_ORDERS = (
    "CREATE INDEX by_use ON entries (used)",
    "CREATE INDEX by_expiry ON entries (expires) WHERE expires IS NOT NULL",
)

CREATION = (
    "CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT)",
    f"CREATE TABLE entries {_ENTRIES}",
    "CREATE TABLE derived (key INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE, summary BLOB, analysis BLOB)",
    *_ORDERS,
)
# SQLite's way to change a constraint. Foreign keys must be off, or the analyses would go with the old table.
FROM_VERSION_1 = (
    f"CREATE TABLE new_entries {_ENTRIES}",
    "UPDATE sqlite_sequence SET name = 'new_entries' WHERE name = 'entries'",
    "INSERT INTO new_entries SELECT key, '', id, key, NULL, text, payload FROM entries",
    "DROP TABLE entries",
    "ALTER TABLE new_entries RENAME TO entries",
    *_ORDERS,
)
# `is_multilingual` is None until the entries have been looked at.
FACTS_OF_VERSION_2: dict[str, Any] = {"format_version": FORMAT_VERSION, "max_entries": 0, "is_multilingual": None}
