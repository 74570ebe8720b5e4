"""Whisper's log-mel spectrogram."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from meant.audio.samples import RATE
from meant.model.graphs import Floats

HOP = 160
_WINDOW = 400
# Slaney's mel scale is linear up to 1 kHz, which is 15 mels, and logarithmic above.
_KNEE_HERTZ, _KNEE_MELS, _LOG_STEP = 1000, 15, np.log(6.4) / 27


def log_mel(samples: Floats, bins: int, frames: int) -> Floats:
    """Bins by frames, for the samples followed by silence."""
    padded = np.pad(samples[: frames * HOP], (0, max(0, frames * HOP - len(samples))))
    windows = sliding_window_view(np.pad(padded, _WINDOW // 2, "reflect"), _WINDOW)[::HOP][:frames]
    power = np.abs(np.fft.rfft(windows * np.hanning(_WINDOW + 1)[:-1].astype(np.float32))) ** 2
    levels = np.log10(np.maximum(_filters(bins) @ power.T, 1e-10))
    return np.asarray((np.maximum(levels, levels.max() - 8) + 4) / 4, np.float32)


@cache
def _filters(bins: int) -> Floats:
    """Triangles of equal area."""
    mels = np.linspace(0, _KNEE_MELS + np.log(RATE / 2 / _KNEE_HERTZ) / _LOG_STEP, bins + 2)
    edges = _KNEE_HERTZ * np.where(
        mels < _KNEE_MELS, mels / _KNEE_MELS, np.exp((mels - _KNEE_MELS) * _LOG_STEP)
    )
    hertz = np.fft.rfftfreq(_WINDOW, 1 / RATE)
    triangles = (edges[i : i + 3] for i in range(bins))
    return np.array([np.interp(hertz, at, [0, 2 / (at[2] - at[0]), 0]) for at in triangles], np.float32)
