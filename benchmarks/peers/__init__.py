"""Starkeep beside mem0, MemPalace and basic-memory, each in an environment of its own."""
