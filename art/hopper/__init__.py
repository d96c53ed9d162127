"""The pixel art and the sounds of `games/hopper`. X runs right and Y runs down."""
