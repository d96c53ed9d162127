"""Rewrites `games/towers/assets`: `PYTHONPATH=art python -m towers`. It needs Blender 3.4 on the path."""

import subprocess
import tempfile
from pathlib import Path

from build import ROOT, write_file
from towers import sounds, textures

ASSETS = ROOT / "games/towers/assets"


def export_level(texture_folder: str, level: Path) -> None:
    script = (
        f"import sys; sys.path.insert(0, {str(ROOT / 'art')!r}); from towers import level; "
        f"level.build({texture_folder!r}); level.export({str(level)!r})"
    )
    blender = ["blender", "--background", "--factory-startup", "--python-exit-code", "1"]
    subprocess.run([*blender, "--python-expr", script], check=True, stdout=subprocess.DEVNULL)
    print(f"{level.relative_to(ROOT)}: {level.stat().st_size} bytes")


def main() -> None:
    for make in sounds.ALL:
        write_file(ASSETS / f"{make.__name__}.wav", make)
    # Blender's Python has no Pillow, so the textures are painted out here.
    with tempfile.TemporaryDirectory() as folder:
        textures.write_all(Path(folder))
        export_level(folder, ASSETS / "towers.glb")


main()
