"""Chains and zeros for the eye: in a terminal, on a web page and in Jupyter."""
