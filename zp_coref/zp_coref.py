"""The script that `evaluate.load("zp_coref")` looks for."""

from zp_coref.metrics.evaluate_module import ZpCoref  # noqa: F401
