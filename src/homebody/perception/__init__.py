"""From camera frames to depth and detections."""
