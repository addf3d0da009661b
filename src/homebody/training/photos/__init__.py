"""The recipe of the `tdu` that answers about real photos."""
