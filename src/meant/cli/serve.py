"""`meant serve`"""

from pathlib import Path
from typing import Annotated

import typer

from meant.cli.home_assistant import HomeOption
from meant.cli.options import ListsOption, ModelArgument, RecogniserOption
from meant.errors import MeantError, require_extra
from meant.model.manifest import read_manifest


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
    home: HomeOption = None,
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

    if home or (wyoming is not None and read_manifest(model).home_assistant):
        _check_home(model, home, wyoming)
    settings = Settings(workers, wyoming_language, recogniser, RequestLog(log) if log else None, home)
    server.serve(Source(model, lists), settings, host, port, wyoming, watch)


def _check_home(model: Path, home: str | None, wyoming: int | None) -> None:
    """So that a missing extra, a bad file or a wrong token stops the server before it starts."""
    from meant.home_assistant import read_home

    if wyoming is None or not read_manifest(model).home_assistant:
        raise MeantError("--home needs --wyoming, and a model from `meant home-assistant train`")
    if home:
        read_home(home)
