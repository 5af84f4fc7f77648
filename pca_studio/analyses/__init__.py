"""Labelled results of each analysis, for Python users and for the sections."""
