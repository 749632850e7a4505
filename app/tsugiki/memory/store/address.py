"""Where the database is."""

import os
import re
from pathlib import Path

import platformdirs

from tsugiki.errors import InputError

Address = Path | str  # an SQLite file, or the URL of a PostgreSQL server

_SQLITE = re.compile(r"sqlite(?:\+pysqlite)?:///(?!:memory:)([^?]+)")
_POSTGRESQL = re.compile(r"postgres(?:ql)?(\+\w+)?(://.*)")


def database_address(url: str | None = None) -> Address:
    """Read `url`, or else TSUGIKI_DATABASE_URL. With neither, it is a file in the user's data folder."""
    url = url or os.environ.get("TSUGIKI_DATABASE_URL")
    if not url:
        return platformdirs.user_data_path("tsugiki") / "tsugiki.db"
    if file := _SQLITE.fullmatch(url):
        return Path(file[1]).expanduser().resolve()
    if server := _POSTGRESQL.fullmatch(url):
        return f"postgresql{server[1] or '+pg8000'}{server[2]}"
    raise InputError(  # the URL is not shown, since it may hold a password
        "TSUGIKI_DATABASE_URL is wrong. Write postgresql://USER:PASSWORD@HOST/DATABASE or sqlite:///FILE."
    )


def is_unmade(address: Address) -> bool:
    """Whether it is a file that does not exist yet. It is made when something is first stored."""
    return isinstance(address, Path) and not os.path.exists(address)  # noqa: PTH110  (a closed home has none)
