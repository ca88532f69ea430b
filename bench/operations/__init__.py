"""Whole operations, each timed as a process through every interface that offers it."""
