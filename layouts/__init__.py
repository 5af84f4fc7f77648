"""Dash components only: the shell, the controls, and blocks as components."""
