"""Measurements, and the fitting of the ranker and the gate."""
