"""Figures: `plot` describes them and `easel` draws them. Empty, so that an easel starts early."""
