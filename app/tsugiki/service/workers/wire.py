"""Jobs and their outcomes as JSON, between a front end and its workers."""

from typing import Any

from pydantic import TypeAdapter

from tsugiki.errors import ModelError
from tsugiki.request.engines import Engines
from tsugiki.request.jobs import Job, Outcome, to_json
from tsugiki.service.failures import JobFailed, Unavailable
from tsugiki.service.logs import describe_fault, write_log

read_job = TypeAdapter(Job).validate_python  # it rebuilds the named tuples from their annotations


def answer(engines: Engines, job: list[Any]) -> dict[str, Any]:
    """Run a job that came as JSON, and return the reply."""
    try:
        return {"outcome": engines.run(read_job(job))}
    except ModelError as error:
        write_log(str(error), "error")
        return {"refusal": "A worker cannot use the model. Its log says why."}
    except Exception as error:
        write_log("A job failed.", "error", **describe_fault(error))
        return {}


def read_outcome(reply: dict[str, Any]) -> Outcome:
    if "refusal" in reply:
        raise Unavailable(reply["refusal"])
    if "outcome" not in reply:
        raise JobFailed
    return Outcome(*reply["outcome"])


def to_line(value: object) -> bytes:
    return to_json(value) + b"\n"
