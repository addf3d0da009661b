"""Getting into position to act on something that is on the map."""
