"""`meant serve`"""

from pathlib import Path
from typing import Annotated

import typer

from meant.cli.options import ListsOption, ModelArgument, RecogniserOption
from meant.errors import require_extra


def serve(
    model: ModelArgument,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The HTTP port; 0 takes a free one.")] = 5005,
    workers: Annotated[int, typer.Option(min=1, max=256, help="The number of processes.")] = 1,
    wyoming: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="PORT", help="Also serve Home Assistant.")
    ] = None,
    wyoming_language: Annotated[
        str | None, typer.Option(metavar="CODE", help="The language that Home Assistant is told.")
    ] = None,
    lists: ListsOption = None,
    recogniser: RecogniserOption = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Reload when the model or the lists change, as on SIGHUP.")
    ] = False,
    log: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Append each request and its result, as JSONL.")
    ] = None,
) -> None:
    """Serve a model over HTTP, with Rasa's API and a playground."""
    require_extra(
        "serve", "fastapi", "uvicorn", "httptools", "prometheus_client", "python_multipart", "wyoming"
    )
    from meant.serving import server
    from meant.serving.request_log import RequestLog
    from meant.serving.worker import Settings, Source

    settings = Settings(workers, wyoming_language, recogniser, RequestLog(log) if log else None)
    server.serve(Source(model, lists), settings, host, port, wyoming, watch)
