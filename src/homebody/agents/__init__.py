"""Agents. They get words and camera frames, and import no simulator."""
