"""Makes real workers misbehave on certain words. Python imports it at start, as it is on PYTHONPATH."""

import json
import os
import signal
import time
from pathlib import Path

from tsugiki.request.engines import Engines

_NOTES = Path(os.environ["FAULT_NOTES"])
_run = Engines.run


def run(self, job):
    sentences = [segment.text for segment in job.segments]
    text = " ".join(sentences)
    with (_NOTES / "jobs").open("a") as journal:
        journal.write(json.dumps({"pid": os.getpid(), "sentences": sentences}) + "\n")
    if "poison" in text:
        os.kill(os.getpid(), signal.SIGKILL)
    if "faulty" in text:
        raise ValueError(text)
    while "held" in text and (_NOTES / "hold").exists():
        time.sleep(0.01)
    return _run(self, job)


Engines.run = run
