"""`meant serve`"""

import logging
from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

import typer

from meant.cli.home_assistant import HomeOption
from meant.cli.options import ListsOption, RecogniserOption
from meant.errors import MeantError, excerpt, require_extra
from meant.model.migrate import read_manifest

logger = logging.getLogger(__name__)

_LOOPBACK = "127.0.0.1"


def serve(
    model: Annotated[Path, typer.Argument(envvar="MEANT_MODEL", help="A model folder.")],
    host: Annotated[
        str, typer.Option(help="The address for HTTP. Beyond loopback it needs a token in $MEANT_TOKEN.")
    ] = _LOOPBACK,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The HTTP port; 0 takes a free one.")] = 5005,
    no_token: Annotated[
        bool, typer.Option("--no-token", help="Let --host be beyond loopback though no token is set.")
    ] = False,
    workers: Annotated[int, typer.Option(min=1, max=256, help="The number of processes.")] = 1,
    worker_timeout: Annotated[
        float, typer.Option(min=1, metavar="SECONDS", help="Replace a worker that is silent for so long.")
    ] = 10,
    dialogue: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also serve this dialogue, at /v1/dialogue.")
    ] = None,
    timezone: Annotated[
        str | None,
        typer.Option(metavar="ZONE", help="The callers' zone, as Europe/Oslo, for requests with no `now`."),
    ] = None,
    wyoming: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="PORT", help="Also serve Home Assistant.")
    ] = None,
    wyoming_host: Annotated[
        str | None,
        typer.Option(
            metavar="HOST", help="The address for Wyoming, which has no token; loopback by default."
        ),
    ] = None,
    wyoming_language: Annotated[
        str | None, typer.Option(metavar="CODE", help="The language that Home Assistant is told.")
    ] = None,
    home: HomeOption = None,
    lists: ListsOption = None,
    recogniser: RecogniserOption = None,
    watch: Annotated[
        bool, typer.Option(help="Reload when a file that is served changes, as on SIGHUP.")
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
    from meant.serving.listening import Address, check_protected
    from meant.serving.request_log import RequestLog
    from meant.serving.worker import Settings, Source

    check_protected(http := Address(host, port).resolved(), no_token)
    if wyoming is None and wyoming_host is not None:
        raise MeantError("--wyoming-host needs --wyoming PORT")
    agent = None if wyoming is None else Address(wyoming_host or _LOOPBACK, wyoming).resolved()
    if agent and not wyoming_host and not http.is_loopback:
        logger.warning(
            "--host is for HTTP alone; give --wyoming-host if Home Assistant is on another machine"
        )
    if timezone is not None and timezone not in available_timezones():
        raise MeantError(f"--timezone: {excerpt(timezone)} is not a zone such as Europe/Oslo or UTC")
    if home or (agent and read_manifest(model).home_assistant):
        _check_home(model, home, wyoming)
    settings = Settings(
        workers=workers,
        timeout=worker_timeout,
        zone=ZoneInfo(timezone) if timezone else None,
        language=wyoming_language,
        recogniser=recogniser,
        log=RequestLog(log) if log else None,
        home=home,
    )
    server.serve(Source(model, lists, dialogue), settings, http, agent, watch)


def _check_home(model: Path, home: str | None, wyoming: int | None) -> None:
    """So that a missing extra, a bad file or a wrong token stops the server before it starts."""
    from meant.home_assistant import read_home

    if wyoming is None or not read_manifest(model).home_assistant:
        raise MeantError("--home needs --wyoming, and a model from `meant home-assistant train`")
    if home:
        read_home(home)
