"""The blocks, the creatures, the stamps and the sounds of `games/burrow`. Models face -Z."""
