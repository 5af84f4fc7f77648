"""Blocks to HTML, workbooks, Word and images. Nothing here knows of PCA."""
