"""`tsugiki serve` and `tsugiki worker`."""

from typing import Annotated

from typer import Option

from tsugiki.cli import options


def serve(
    host: Annotated[str | None, Option(metavar="ADDRESS", help="By default 127.0.0.1.")] = None,
    port: Annotated[int | None, Option(min=0, max=65535, metavar="N", help="By default 8000.")] = None,
    models: options.Models = None,
    workers: options.Workers = None,
    no_auth: Annotated[bool, Option("--no-auth", help="Serve other machines without API keys.")] = False,
    analyzer: options.Analyzer = "onnx",
    parsers: options.Parsers = None,
) -> None:
    """Serve the HTTP API. Further settings come from TSUGIKI_* variables."""
    from tsugiki.service.server import run_server
    from tsugiki.service.settings import read_settings

    given = {"host": host, "port": port, "models": models, "workers": workers, "no_auth": no_auth or None}
    run_server(read_settings(**given, analyzer=analyzer, parsers=parsers))


def worker(
    models: options.Models = None,
    check: Annotated[
        bool, Option("--check", help="Only ask whether a worker of this host is on the queue.")
    ] = False,
    analyzer: options.Analyzer = "onnx",
    parsers: options.Parsers = None,
) -> None:
    """Take work from the queue at TSUGIKI_REDIS_URL, on one core."""
    from tsugiki.service.settings import read_settings
    from tsugiki.service.workers.queue_worker import check_worker, run_worker

    settings = read_settings(queue="redis", models=models, analyzer=analyzer, parsers=parsers)
    (check_worker if check else run_worker)(settings)
