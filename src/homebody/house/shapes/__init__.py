"""What each class looks like: a table of parts, scaled to each object's box."""
