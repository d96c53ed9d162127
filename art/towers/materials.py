"""What things are made of."""

from dataclasses import dataclass

Color = tuple[float, float, float]


@dataclass(frozen=True)
class Material:
    name: str
    color: Color = (1, 1, 1)
    """Linear. It multiplies the texture."""
    texture: str | None = None
    """A PNG is cut out where it is clear."""
    tile_m: float = 1
    has_relief: bool = False
    roughness: float = 0.85
    metallic: float = 0
    glow_nits: float = 0
    is_sheet: bool = False
    """Whether it is seen from both sides."""


STONE = Material("stone", texture="stone.jpg", tile_m=3.2, has_relief=True)
FOOTING = Material("footing", (0.5, 0.57, 0.58), "stone.jpg", 4.4, has_relief=True)
DRESSED = Material("dressed_stone", (0.78, 0.7, 0.59), "plaster.jpg", 1.6, has_relief=True)
PLASTER = Material("plaster", texture="plaster.jpg", tile_m=3, has_relief=True)
COBBLES = Material("cobbles", texture="cobbles.jpg", tile_m=2.8, has_relief=True, roughness=0.75)
MARBLE = Material("marble", texture="marble.jpg", tile_m=2.5, has_relief=True, roughness=0.08)
SLATE = Material("slate", (0.11, 0.25, 0.4), "slates.jpg", 3, has_relief=True, roughness=0.5)
TILE = Material("tile", (0.8, 0.23, 0.11), "slates.jpg", 2.6, has_relief=True, roughness=0.7)
PLANKS = Material("planks", texture="planks.jpg", tile_m=2.2, has_relief=True, roughness=0.6)
TIMBER = Material("timber", (0.6, 0.55, 0.52), "timber.jpg", 1.4, has_relief=True, roughness=0.65)
BARK = Material("bark", (0.4, 0.5, 0.65), "timber.jpg", 2.5, has_relief=True)
GRASS = Material("grass", texture="grass.jpg", tile_m=5, roughness=1)
MUD = Material("mud", (0.6, 0.62, 0.48), "cobbles.jpg", 2)
LEAVES = Material("leaves", (0.8, 0.8, 0.8), "leaves.png", roughness=1)
IVY = Material("ivy", (0.4, 0.55, 0.55), "leaves.png", roughness=0.7)
AUTUMN_LEAVES = Material("autumn_leaves", texture="autumn_leaves.png", roughness=1)
REED = Material("reed", (0.2, 0.28, 0.06), is_sheet=True)
RED_RUG = Material("red_rug", texture="red_rug.jpg", roughness=1)
BLUE_RUG = Material("blue_rug", texture="blue_rug.jpg", roughness=1)
BANNER = Material("banner", texture="banners.png", roughness=1, is_sheet=True)
LEADING = Material("leading", texture="leading.png", tile_m=0.8, roughness=0.5, is_sheet=True)
RED = Material("red", (0.55, 0.035, 0.03), is_sheet=True)
BLUE = Material("blue", (0.03, 0.12, 0.42), is_sheet=True)
GREEN = Material("green", (0.04, 0.26, 0.1), is_sheet=True)
CREAM = Material("cream", (0.78, 0.7, 0.52), is_sheet=True)
LEATHERS = (
    Material("red_leather", (0.25, 0.03, 0.02)),
    Material("tan_leather", (0.36, 0.2, 0.07)),
    Material("green_leather", (0.04, 0.12, 0.07)),
    Material("blue_leather", (0.04, 0.07, 0.17)),
)
IRON = Material("iron", (0.12, 0.12, 0.13), roughness=0.5, metallic=0.8)
GOLD = Material("gold", (1, 0.72, 0.25), roughness=0.28, metallic=1)
FLAME = Material("flame", (1, 0.42, 0.08), glow_nits=4_000)
EMBER = Material("ember", (1, 0.14, 0.02), glow_nits=2_500)
CRYSTAL = Material("crystal", (0.1, 0.75, 1), roughness=0.2, glow_nits=2_500)
