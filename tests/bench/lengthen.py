"""Spreads a database's rows over the last week, and writes a second one that adds copies in the year before.

Usage: lengthen.py SHORT_DATABASE LONG_DATABASE COPIES [RARE_WORD...]

Each copy has its own ids and file names. Only the oldest keeps the rare words, where a search reaches them last.
"""

import functools
import hashlib
import shutil
import sqlite3
import sys
import time
import uuid

DAY = 24 * 60 * 60 * 1000
# Seven calendar days hold six whole ones, whatever the hour.
WEEK, YEAR = 6 * DAY, 360 * DAY
TABLES = ["sessions", "requests", "history", "grants"]
TIMES = ["at", "created_at", "decided_at", "delivered_at", "expires_at", "started_at", "last_seen_at", "turn_ended_at"]
NAMES = ["id", "request_id", "session_id", "call_id", "key", "session_key"]
TEXTS = ["summary", "body", "title", "text"]
# The search index grows as it does in use, by merging small segments. One large commit would leave it tidier.
INDEXED_PER_COMMIT = 4


class Copier:
    """Holds the rows that the core wrote."""

    def __init__(self, path: str) -> None:
        db = sqlite3.connect(path)
        db.row_factory = sqlite3.Row
        self.rows = {table: db.execute(f"SELECT * FROM {table}").fetchall() for table in TABLES}
        self.rows["history_search"] = db.execute("SELECT rowid, text FROM history_search").fetchall()
        self.first, self.last = db.execute("SELECT min(started_at), max(last_seen_at) FROM sessions").fetchone()
        self.stride = db.execute("SELECT max(seq) FROM history").fetchone()[0]
        db.close()

    def write(self, db: sqlite3.Connection, place: int, start: float, span: float, forgotten: list[str]) -> None:
        """Writes one copy, which has this place in the order, and whose times fill `span` from `start`."""

        def moved(at: int) -> int:
            beyond = max(0, at - self.last)
            return int(start + (at - beyond - self.first) * span / (self.last - self.first) + beyond)

        @functools.cache
        def renamed(name: str) -> str:
            agent, colon, rest = name.rpartition(":")
            return agent + colon + str(uuid.UUID(bytes=hashlib.md5(f"{place} {rest}".encode()).digest()))

        def reworded(text: str) -> str:
            for word in forgotten:
                text = text.replace(word, "lib")
            return text.replace("part-", f"part{place:02}-")

        changes = {
            **dict.fromkeys(["seq", "rowid"], lambda seq: seq + place * self.stride),
            **dict.fromkeys(TIMES, moved),
            **dict.fromkeys(NAMES, renamed),
            **dict.fromkeys(TEXTS, reworded),
        }
        for table, originals in self.rows.items():
            columns = originals[0].keys()
            rows = [list(row) for row in originals]
            for index, change in [(index, changes[name]) for index, name in enumerate(columns) if name in changes]:
                for row in rows:
                    row[index] = row[index] and change(row[index])
            insert = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
            batch = INDEXED_PER_COMMIT if table == "history_search" else len(rows)
            for first in range(0, len(rows), batch):
                db.execute("BEGIN")
                db.executemany(insert, rows[first : first + batch])
                db.commit()


def emptied(path: str) -> sqlite3.Connection:
    db = sqlite3.connect(path, isolation_level=None)
    db.executescript(
        "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA locking_mode = EXCLUSIVE;"
        + "PRAGMA cache_size = -200000;"
        + "".join(f"DELETE FROM {table};" for table in TABLES)
        + "INSERT INTO history_search (history_search) VALUES ('rebuild');"
    )
    return db


if __name__ == "__main__":
    short_path, long_path, copies, rare = sys.argv[1], sys.argv[2], int(sys.argv[3]), sys.argv[4:]
    copier, now = Copier(short_path), time.time() * 1000
    shutil.copy(short_path, long_path)
    short, long = emptied(short_path), emptied(long_path)
    copier.write(short, 0, now - WEEK, WEEK, [])
    span = (YEAR - WEEK - DAY) / copies
    for place in range(copies):
        copier.write(long, place, now - YEAR + place * span, span, rare if place else [])
    copier.write(long, copies, now - WEEK, WEEK, rare)
    for db in (short, long):
        db.execute("PRAGMA journal_mode = WAL")
        db.close()
