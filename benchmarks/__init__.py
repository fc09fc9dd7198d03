"""Measurements, and the fitting of the ranker and the gate."""

import os

# Their stores are throwaways, and must never be a team's database.
os.environ.pop("STARKEEP_DATABASE_URL", None)
