"""The pixel art, the font and the sounds of `games/orbit`. X runs right and Y runs down."""
