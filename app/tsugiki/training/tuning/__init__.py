"""Fitting feature weights on a dev set."""
