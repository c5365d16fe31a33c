"""Multinomial and ordinal models: what they share, and the steps that they do their own way."""
