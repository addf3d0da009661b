"""Depth and detections from colour alone: regions, a graph network over them, and an object classifier."""
