"""The ways in which a request fails. Each protocol writes a Refusal in its own form."""

from tsugiki.errors import DatabaseError, InputError, TsugikiError
from tsugiki.memory.store.records import MissingError
from tsugiki.service.logs import describe_fault, write_log


class Refusal(TsugikiError):
    """`status` is the usual HTTP status for the cause. A protocol may answer with another."""

    def __init__(self, status: int, message: str, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.headers = {"Retry-After": str(retry_after)} if retry_after else {}


class KeyMissing(Refusal):
    def __init__(self) -> None:
        super().__init__(401, "An API key is needed.")


class Unavailable(Refusal):
    def __init__(self, message: str) -> None:
        super().__init__(503, message, retry_after=2)


class ModelUnavailable(Unavailable):
    """No worker can use this version of a model, most often because a newer one has taken its place."""

    def __init__(self, model: str, message: str) -> None:
        super().__init__(message)
        self.model = model


class ClientGone(Refusal):
    def __init__(self) -> None:
        super().__init__(499, "The client closed the connection.")  # nginx's status; only our logs see it


class JobFailed(Exception):
    """The worker died, hung or met a fault. One of the job's segments may be the cause."""


def as_refusal(error: Exception, request_id: str) -> Refusal:
    """Say what the caller may know of an error, and log the rest."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, InputError):
        return Refusal(404 if isinstance(error, MissingError) else 400, str(error))
    if isinstance(error, DatabaseError):
        write_log(str(error), "error", request_id=request_id)
        return Unavailable("The database cannot be used. The server's log says why.")
    write_log("A request failed.", "error", request_id=request_id, **describe_fault(error))
    return Refusal(500, f"The server met a fault. Its log has it under {request_id}.")
