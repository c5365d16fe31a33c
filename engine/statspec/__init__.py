"""Regression inference from a short YAML file, as a worked report."""
