"""The parts that sounds are synthesised from, and their file format."""

import wave
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from arrays import Floats, Rng, floats, smoothstep

RATE = 22_050


def clock(seconds: float) -> Floats:
    return floats(np.arange(round(seconds * RATE)) / RATE)


def hertz(midi_note: float) -> float:
    return float(440 * 2 ** ((midi_note - 69) / 12))


def tone(pitch: Floats, partials: ArrayLike = (1,)) -> Floats:
    """`pitch` is in hertz for each sample."""
    phase = 2 * np.pi * np.cumsum(pitch) / RATE
    return floats(sum(level * np.sin(k * phase) for k, level in enumerate(floats(partials), 1)))


def struck(t: Floats, decay: float, start: float = 0.0, attack: float = 0.002) -> Floats:
    return smoothstep(start, start + attack, t) * np.exp(-np.maximum(t - start, 0) / decay)


def band(signal: Floats, low: float, high: float) -> Floats:
    """The filter wraps round, so a loop stays seamless."""
    f = np.maximum(np.fft.rfftfreq(len(signal), 1 / RATE), 1e-3)
    gain = 1 / np.sqrt((1 + (low / f) ** 6) * (1 + (f / high) ** 6))
    return floats(np.fft.irfft(np.fft.rfft(signal) * gain, len(signal)))


def hiss(rng: Rng, t: Floats, low: float, high: float) -> Floats:
    """Noise about as loud as a tone."""
    noise = band(rng.normal(size=len(t)), low, high)
    return floats(0.5 * noise / noise.std())


def echoed(rng: Rng, signal: Floats, decay: float, wet: float) -> Floats:
    """The tail wraps round to the start: a loop needs that, and other sounds must end in silence."""
    t = clock(len(signal) / RATE)
    room = hiss(rng, t, 150, 3000) * struck(t, decay, 0.02, 0.02)
    tail = np.fft.irfft(np.fft.rfft(signal) * np.fft.rfft(room / np.linalg.norm(room)), len(signal))
    return floats(signal + wet * tail)


def levelled(signal: Floats, peak: float) -> Floats:
    return floats((signal - signal.mean()) * peak / np.abs(signal - signal.mean()).max())


def one_shot(signal: Floats, peak: float) -> Floats:
    """Fades both ends to nothing, or they would click."""
    i = np.arange(len(signal))
    return levelled(signal, peak) * smoothstep(0, 12, i) * smoothstep(i[-1], 0.85 * i[-1], i)


def write_wav(path: Path, signal: Floats) -> None:
    with wave.open(str(path), "wb") as file:
        file.setnchannels(1)
        file.setsampwidth(2)
        file.setframerate(RATE)
        file.writeframes(np.round(signal * 32767).astype("<i2").tobytes())
