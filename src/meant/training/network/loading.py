"""Loading Hugging Face models, for this machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
import transformers

from meant.errors import MeantError


@contextmanager
def loading(kind: str, name: str) -> Iterator[None]:
    """Keep the library's reports on unused heads out of sight, and turn its failures into one message."""
    if name.startswith((".", "/", "~")) and not Path(name).is_dir():
        raise MeantError(f"{kind} {name}: no such folder")
    reports = transformers.utils.logging
    verbosity, bars = reports.get_verbosity(), reports.is_progress_bar_enabled()
    reports.set_verbosity_error()
    reports.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError, ImportError) as error:
        raise MeantError(
            f"cannot load the {kind} {name!r}. Give a Hugging Face name, which is downloaded once, "
            f"or a folder. The cause: {error}"
        ) from None
    finally:
        reports.set_verbosity(verbosity)
        if bars:
            reports.enable_progress_bar()


def cpu_has_bfloat16() -> bool:
    """Elsewhere torch emulates the type, which is slower than float32."""
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))
