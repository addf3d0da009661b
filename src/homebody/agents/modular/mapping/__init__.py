"""What the robot remembers of the room, built from depth and detections."""
