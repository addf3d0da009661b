"""The recipes of `navigator` and `active-vln`."""
