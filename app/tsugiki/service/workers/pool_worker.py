"""A process of the local pool. It reads jobs as lines of JSON, and ends when its front end does."""

import sys
from typing import NamedTuple

from pydantic import TypeAdapter

from tsugiki.model.catalog import Catalog, Setup
from tsugiki.request.engines import Engines
from tsugiki.service.children import become_child
from tsugiki.service.logs import describe_start_failure
from tsugiki.service.workers.warming import warm_engines, warm_up
from tsugiki.service.workers.wire import answer, to_line


class Orders(NamedTuple):
    """The first line that a worker reads. It answers with `problems`, or an `error` if it cannot work."""

    setup: Setup
    max_loaded_models: int
    is_trial: bool = False  # it only loads the user's models, which leaves their parts unpacked in the cache


ORDERS = TypeAdapter(Orders)


def main() -> None:
    send = become_child()
    setup, most, is_trial = ORDERS.validate_json(sys.stdin.buffer.readline())
    try:
        if is_trial:
            engines = Engines(Catalog(setup, own=[]))
            engines.refresh(lambda entry: warm_up(engines, entry))
        else:
            engines = warm_engines(setup, most)
    except Exception as error:
        send(to_line({"error": describe_start_failure(error)}))
        return
    send(to_line({"problems": list(engines.catalog.problems.values())}))
    for line in sys.stdin.buffer:
        send(to_line(answer(engines, line)))
        engines.refresh_if_due()


if __name__ == "__main__":
    main()
