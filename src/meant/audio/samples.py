"""From an audio file to the samples that Whisper takes."""

import io
import os
from pathlib import Path

import av
import numpy as np

from meant.audio import MAX_AUDIO_BYTES, Audio
from meant.errors import MeantError
from meant.model.graphs import Floats

RATE = 16_000
MAX_SECONDS = 30
"""Whisper's window."""

# FFmpeg also knows playlists, which would have it open other files and addresses.
_OPTIONS = {"format_whitelist": "wav,flac,mp3,matroska,webm,ogg,mov,mp4,m4a", "protocol_whitelist": "none"}
_FRAME = 512
_LEAST_SWING_DECIBELS = 3.0
_QUIETEST = 1e-4


def read_samples(audio: Audio) -> Floats:
    """One channel, at `RATE`."""
    name = os.fspath(audio) if isinstance(audio, str | os.PathLike) else "audio"
    try:
        if isinstance(audio, str | os.PathLike):
            with Path(audio).open("rb") as stream:
                return _decode(stream.read(MAX_AUDIO_BYTES + 1))
        return _decode(audio.read(MAX_AUDIO_BYTES + 1))
    except av.FFmpegError:
        raise MeantError(f"{name}: is damaged, or is not WAV, FLAC, MP3, WebM, Ogg or MP4 audio") from None
    except OSError as error:
        raise MeantError(f"{name}: {error.strerror}") from None
    except (MeantError, ValueError) as error:
        raise MeantError(f"{name}: {error}") from None


def _decode(content: bytes) -> Floats:
    if not content:
        raise MeantError("the file is empty")
    if len(content) > MAX_AUDIO_BYTES:
        raise MeantError(f"the file is past the limit of {MAX_AUDIO_BYTES:,} bytes")
    resampler, parts, seconds = av.AudioResampler("flt", "mono", RATE), [], 0.0
    with av.open(
        io.BytesIO(content), "r", container_options=_OPTIONS, metadata_errors="replace"
    ) as container:
        if not container.streams.audio:
            raise MeantError("the file has no sound track")
        for frame in container.decode(audio=0):
            seconds += frame.samples / frame.sample_rate
            if seconds > MAX_SECONDS + 0.1:  # A codec pads the last frame.
                raise MeantError(f"the recording is past the limit of {MAX_SECONDS} seconds")
            parts += resampler.resample(frame)
    parts += resampler.resample(None) if seconds else []
    samples = np.concatenate([np.zeros(0, np.float32), *(part.to_ndarray()[0] for part in parts)])
    if not np.isfinite(samples).all():
        raise MeantError("some samples are not numbers")
    return np.asarray(samples / max(1.0, np.abs(samples).max(initial=0)), dtype=np.float32)


def has_speech(samples: Floats) -> bool:
    """False for silence, hum and steady noise, in which Whisper may make up a sentence. Speech swells."""
    frames = samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME)
    if len(frames) < 4 or frames.std(axis=1).max() < _QUIETEST:
        return False
    voice = slice(150 * _FRAME // RATE, 3500 * _FRAME // RATE)
    power = (np.abs(np.fft.rfft(frames * np.hanning(_FRAME))[:, voice]) ** 2).sum(axis=1)
    smooth = np.convolve(power, np.ones(4), "valid")
    return bool(smooth.max() > np.percentile(smooth, 10) * 10 ** (_LEAST_SWING_DECIBELS / 10))
