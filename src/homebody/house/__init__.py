"""The household simulator."""
