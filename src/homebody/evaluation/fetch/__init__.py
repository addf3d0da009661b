"""The fetch benchmark: which region of a frame does a sentence ask for."""
