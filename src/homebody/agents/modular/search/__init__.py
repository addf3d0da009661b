"""Where to look for something that is not on the map yet."""
