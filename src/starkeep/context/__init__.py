"""What a turn is given."""
