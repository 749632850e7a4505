"""Getting a worker's models ready before it takes jobs for them."""

import gc

from tsugiki.errors import ModelError
from tsugiki.model.catalog import Catalog, Entry, Setup
from tsugiki.request.engines import Engines
from tsugiki.service.logs import describe_start_failure


def warm_up(engines: Engines, entry: Entry) -> bool:
    """Load one of the user's models. Whatever goes wrong is that model's fault, and spares the others."""
    try:
        engines.warm_up(entry)
    except ModelError:
        raise
    except Exception as error:
        raise ModelError(f"{entry.folder} cannot be loaded. {describe_start_failure(error)}") from error
    return True


def warm_engines(setup: Setup, most: int) -> Engines:
    """Return engines that are ready for every model but those in their catalog's `problems`.

    The user's models stay loaded, since their folders may be trained into again. A shipped one takes no
    memory until it is used.
    """
    gc.set_threshold(50_000)  # a worker starts sooner
    engines = Engines(Catalog(setup, own=[]), most)
    engines.refresh(lambda entry: warm_up(engines, entry))
    for entry in engines.catalog.entries.values():
        if entry.shipped:
            engines.warm_up(entry, keep=False)
    return engines
