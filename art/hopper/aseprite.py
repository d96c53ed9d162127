"""Writes animations the way Aseprite exports them: a strip of frames, and a JSON array that lists them."""

import json
from dataclasses import dataclass
from pathlib import Path

from hopper.pixels import Pixels, sheet, write_png


@dataclass(frozen=True)
class Tag:
    name: str
    frames: list[Pixels]
    milliseconds: int | tuple[int, ...]
    """For every frame, or for each in turn."""


def write_sprite(path: Path, tags: list[Tag]) -> None:
    pictures = [frame for tag in tags for frame in tag.frames]
    height, width = pictures[0].shape
    size = {"w": width, "h": height}
    frames: list[dict[str, object]] = []
    spans = []
    for tag in tags:
        first = len(frames)
        times = tag.milliseconds
        durations = (times,) * len(tag.frames) if isinstance(times, int) else times
        for i, (_, duration) in enumerate(zip(tag.frames, durations, strict=True), first):
            frames.append(
                {
                    "filename": f"{path.stem} {i}.aseprite",
                    "frame": {"x": i * width, "y": 0, **size},
                    "rotated": False,
                    "trimmed": False,
                    "spriteSourceSize": {"x": 0, "y": 0, **size},
                    "sourceSize": size,
                    "duration": duration,
                }
            )
        spans.append({"name": tag.name, "from": first, "to": len(frames) - 1, "direction": "forward"})
    meta = {
        "image": path.name,
        "format": "RGBA8888",
        "size": {"w": width * len(frames), "h": height},
        "scale": "1",
        "frameTags": spans,
    }
    write_png(path, sheet(pictures, len(pictures)))
    path.with_suffix(".json").write_text(json.dumps({"frames": frames, "meta": meta}, indent=1) + "\n")
