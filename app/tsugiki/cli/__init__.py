"""The `tsugiki` command."""

import atexit
import gc


def main() -> None:
    # Looking for cycles among what the libraries build would take a fifth of a short run.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    from tsugiki.cli.app import run

    run()
