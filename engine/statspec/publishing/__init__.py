"""The output folder: writing reports there safely, and comparing rebuilt results with those it holds."""
