"""Fitting lenses, describing them and exporting their results."""
