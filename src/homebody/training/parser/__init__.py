"""`homebody train parser`."""

from homebody.training.parser.recipe import train

__all__ = ["train"]
