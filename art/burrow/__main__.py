"""Rewrites `games/burrow/assets`: `PYTHONPATH=art python -m burrow`."""

from build import ROOT, seeded, write_file
from burrow import faces, pictures, sounds, stamps, tunes
from burrow.ants import ant, leaf, queen
from burrow.beetle import beetle
from burrow.body import write_body
from burrow.child import child
from burrow.fliers import firefly, moth
from burrow.flower import flower
from burrow.pill_bug import pill_bug
from picture import write_png

ASSETS = ROOT / "games/burrow/assets"


def main() -> None:
    for folder in "carried", "models", "sounds", "stamps":
        (ASSETS / folder).mkdir(parents=True, exist_ok=True)
    for draw in pictures.atlas, pictures.marker, pictures.logo:
        write_file(ASSETS / f"{draw.__name__}.png", draw)
    for paint in faces.sugar, faces.lantern, faces.cork, faces.crystal:
        face = paint(seeded(paint.__name__))
        write_png(ASSETS / "carried" / f"{paint.__name__}.png", pictures.enlarged(face, 8))
    for model in ant, queen, leaf, beetle, pill_bug, moth, firefly, child, flower:
        write_body(ASSETS / "models" / f"{model.__name__}.glb", model(seeded(model.__name__)))
    for stamp in stamps.ALL:
        stamps.write_vox(ASSETS / "stamps" / f"{stamp.__name__}.vox", stamp())
    for sound in sounds.ALL:
        write_file(ASSETS / "sounds" / f"{sound.__name__}.wav", sound)
    for tune in tunes.ALL:
        tunes.write_soft_wav(ASSETS / "sounds" / f"{tune.__name__}.wav", tune(seeded(tune.__name__)))


main()
