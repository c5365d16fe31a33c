"""Help with writing a spec: a first draft, its data, and a live preview."""
