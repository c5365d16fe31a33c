"""Figures: `plot` describes them and `easel` draws them. Nothing is imported here, so an easel starts early."""
