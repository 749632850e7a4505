"""Jobs and their outcomes as JSON, between a front end and its workers."""

from typing import Any

from pydantic import TypeAdapter

from tsugiki.errors import ModelError
from tsugiki.request.engines import Engines
from tsugiki.request.jobs import Job, Outcome, to_json
from tsugiki.service.failures import JobFailed, ModelUnavailable
from tsugiki.service.logs import describe_fault, write_log

read_job = TypeAdapter(Job).validate_json  # it rebuilds the named tuples from their annotations


def answer(engines: Engines, job: bytes) -> dict[str, Any]:
    """Run a job, and return the reply."""
    try:
        return {"outcome": engines.run(read_job(job))}
    except ModelError as error:
        write_log(str(error), "warning")
        return {"lacks_model": True}
    except Exception as error:
        write_log("A job failed.", "error", **describe_fault(error))
        return {}


def read_outcome(job: Job, reply: dict[str, Any]) -> Outcome:
    if "lacks_model" in reply:
        name = job.method.model
        raise ModelUnavailable(name, f"A worker cannot use the model '{name}'. Its log says why.")
    if "outcome" not in reply:
        raise JobFailed
    return Outcome(*reply["outcome"])


def to_line(value: object) -> bytes:
    return to_json(value) + b"\n"
