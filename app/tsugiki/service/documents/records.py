"""What is known of a document that is being translated as a job."""

from datetime import UTC, datetime
from typing import Literal, NamedTuple

import orjson

from tsugiki.formats.format import File
from tsugiki.formats.translating import Report
from tsugiki.request.translation import Request
from tsugiki.service.downloads import translated_name
from tsugiki.service.failures import Refusal

Status = Literal["queued", "translating", "done", "error"]
Parts = dict[str, bytes]  # a document's files, by these names:
ORIGINAL, OPTIONS, PREVIOUS, RESULT, REVIEW = "original", "options", "previous", "result", "review"


def now() -> datetime:
    """The database holds times in UTC, with no zone."""
    return datetime.now(UTC).replace(tzinfo=None)


class NoSuchDocument(Refusal):
    def __init__(self) -> None:
        super().__init__(404, "There is no such document. It may have expired, or been deleted.")


class Document(NamedTuple):
    id: str
    owner: str
    name: str
    status: Status
    progress: float  # from 0 to 1
    created: datetime
    expires: datetime
    started: datetime | None
    report: Report | None  # once it is done
    error: str | None

    @property
    def translated_name(self) -> str:
        assert self.report
        return translated_name(self.name, self.report.target)

    @property
    def seconds_remaining(self) -> int | None:
        """An estimate, once there is progress to base one on."""
        if self.status != "translating" or not (self.started and self.progress):
            return None
        return round((now() - self.started).total_seconds() * (1 - self.progress) / self.progress)


class Order(NamedTuple):
    """A file and how to translate it. The request names its memory, and names or lists its terms."""

    file: File
    request: Request
    previous: File | None = None

    def parts(self) -> Parts:
        names = {"name": self.file.name, "previous": self.previous and self.previous.name}
        parts = {ORIGINAL: self.file.content, OPTIONS: orjson.dumps(names | self.request._asdict())}
        return parts | {PREVIOUS: self.previous.content} if self.previous else parts

    @classmethod
    def of(cls, parts: Parts) -> "Order":
        options = orjson.loads(parts[OPTIONS])
        file, previous = File(options.pop("name"), parts[ORIGINAL]), options.pop("previous")
        request = Request(**options)._replace(texts=())
        return cls(file, request, File(previous, parts[PREVIOUS]) if PREVIOUS in parts else None)
