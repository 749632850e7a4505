"""The ways in which a request fails that are not bad input."""

from tsugiki.errors import TsugikiError


class Refusal(TsugikiError):
    def __init__(self, status: int, message: str, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after


class Unavailable(Refusal):
    def __init__(self, message: str) -> None:
        super().__init__(503, message, retry_after=2)


class ClientGone(Refusal):
    def __init__(self) -> None:
        super().__init__(499, "The client closed the connection.")  # nginx's status; only our logs see it


class JobFailed(Exception):
    """The worker died, hung or met a fault. One of the job's sentences may be the cause."""
