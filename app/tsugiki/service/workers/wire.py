"""Jobs and their outcomes as JSON, between a front end and its workers."""

from typing import Any

from tsugiki.errors import ModelError
from tsugiki.request.jobs import Job, Kind, Outcome, Runner, to_json
from tsugiki.request.results import Options
from tsugiki.service.failures import JobFailed, Unavailable
from tsugiki.service.logs import describe_fault, write_log


def answer(runner: Runner, job: list[Any]) -> dict[str, Any]:
    """Run a job that came as JSON, and return the reply."""
    try:
        (model, version, options), sentences = job
        return {"outcome": runner.run(Job(Kind(model, version, Options(*options)), sentences))}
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
