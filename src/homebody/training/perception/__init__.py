"""The recipe for the `learned` perception mode."""
