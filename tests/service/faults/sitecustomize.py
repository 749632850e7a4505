"""Makes real workers misbehave on certain words. Python imports it at start, as it is on PYTHONPATH."""

import json
import os
import signal
import time
from pathlib import Path

from tsugiki.request.jobs import Runner

_NOTES = Path(os.environ["FAULT_NOTES"])
_run = Runner.run


def run(self, job):
    text = " ".join(job.sentences)
    with (_NOTES / "jobs").open("a") as journal:
        journal.write(json.dumps({"pid": os.getpid(), "sentences": job.sentences}) + "\n")
    if "poison" in text:
        os.kill(os.getpid(), signal.SIGKILL)
    if "faulty" in text:
        raise ValueError(text)
    while "held" in text and (_NOTES / "hold").exists():
        time.sleep(0.01)
    return _run(self, job)


Runner.run = run
