"""The level and the sounds of `games/towers`. Places are in Blender's axes: X east, Y north and Z up."""
