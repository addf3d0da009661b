"""Readers of outside formats, downloads and the local store."""
