"""A scanline renderer for flat-shaded convex faces."""
