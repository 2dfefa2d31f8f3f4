"""Lets `python -m ghlint` start the executable of the wheel when its directory is not on PATH."""
