"""The ALFRED benchmark: readers of its files, and the local store that they are imported into."""
