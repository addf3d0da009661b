"""The panorama-graph simulator: buildings, candidates and views."""
