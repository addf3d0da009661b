"""Room-to-Room: routes, navigation graphs, captions and image features."""
