"""Every setting of the service. Each is read from the variable TSUGIKI_<NAME>."""

import ipaddress
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from tsugiki.errors import InputError
from tsugiki.executors import core_count
from tsugiki.memory.store.records import check_name
from tsugiki.model.catalog import Setup
from tsugiki.request.engines import MAX_LOADED_MODELS
from tsugiki.text.reading.markup import DEEPEST_ALLOWED, MAX_DEPTH

CommaSeparated = Annotated[
    tuple[str, ...],
    NoDecode,
    BeforeValidator(lambda value: value.replace(",", " ").split() if isinstance(value, str) else value),
]


class Settings(BaseSettings):
    """docs/operations.md says what each means."""

    model_config = SettingsConfigDict(env_prefix="TSUGIKI_", env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    public_url: str | None = Field(None, pattern="^https?://")
    models: Path | None = None
    analyzer: Literal["onnx", "stanza"] = "onnx"
    parsers: Path | None = None

    queue: Literal["local", "redis"] = "local"
    workers: int = Field(default_factory=core_count, ge=1)
    max_loaded_models: int = Field(MAX_LOADED_MODELS, ge=1)
    job_timeout: float = Field(60, gt=0)
    redis_url: str | None = Field(None, pattern="^(rediss?|unix)://", repr=False)
    database_url: str | None = Field(None, repr=False)
    cache_megabytes: float = Field(64, ge=0)
    cache_seconds: int = Field(7 * 24 * 3600, ge=1)
    download_megabytes: float = Field(256, gt=0)
    download_seconds: int = Field(1800, ge=1)
    document_megabytes: float = Field(1024, gt=0)
    document_seconds: int = Field(24 * 3600, ge=1, le=10**9)

    api_keys: CommaSeparated = Field((), repr=False)
    key_owners: CommaSeparated = Field((), repr=False)  # each is OWNER:KEY
    read_only_keys: CommaSeparated = Field((), repr=False)
    no_auth: bool = False
    rate_limit: int = Field(6000, ge=0)
    cors_origins: CommaSeparated = ()

    max_characters: int = Field(200_000, ge=1)
    max_strings: int = Field(2000, ge=1)
    max_alternatives: int = Field(10, ge=0, le=1000)
    max_glossary_terms: int = Field(5000, ge=0)
    max_file_megabytes: float = Field(10, gt=0)
    max_depth: int = Field(MAX_DEPTH, ge=1, le=DEEPEST_ALLOWED)
    max_queue: int = Field(2_000_000, ge=1)
    body_timeout: float = Field(30, gt=0)

    access_log: bool = True

    @property
    def setup(self) -> Setup:
        folders = (self.models.resolve(),) if self.models else ()
        return Setup(folders, self.analyzer, self.parsers.resolve() if self.parsers else None)

    @property
    def max_file_bytes(self) -> int:
        return int(self.max_file_megabytes * 2**20)

    @property
    def file_limit(self) -> str:
        return f"{self.max_file_megabytes:g} MB a file (TSUGIKI_MAX_FILE_MEGABYTES)"

    @property
    def owners(self) -> dict[str, str]:
        """The owner of each key that has a named one."""
        return {key: owner for owner, _, key in (entry.partition(":") for entry in self.key_owners)}

    @property
    def loopback_only(self) -> bool:
        return not self.api_keys and not self.no_auth


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _check_keys(settings: Settings) -> None:
    """A mistyped key would otherwise be left able to write, or without its team's memories."""
    for place, (owner, _, key) in enumerate((entry.partition(":") for entry in settings.key_owners), 1):
        if key not in settings.api_keys or settings.owners[key] != owner:
            raise InputError(
                f"Entry {place} of TSUGIKI_KEY_OWNERS is wrong. Write OWNER:KEY, with a key from "
                "TSUGIKI_API_KEYS, and give each key one owner."
            )
        check_name(owner, "owner")
    if not set(settings.read_only_keys) <= set(settings.api_keys):
        raise InputError("TSUGIKI_READ_ONLY_KEYS has a key that is not in TSUGIKI_API_KEYS. List it in both.")


def read_settings(**given: Any) -> Settings:
    """Return the environment's settings, overruled by those of `given` that are not None."""
    try:
        settings = Settings(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]  # its value is not shown: it may hold a password
        raise InputError(f"TSUGIKI_{str(problem['loc'][0]).upper()} is wrong. {problem['msg']}.") from None
    if settings.queue == "redis" and not settings.redis_url:
        raise InputError("The Redis queue needs TSUGIKI_REDIS_URL, such as redis://127.0.0.1:6379.")
    _check_keys(settings)
    return settings
