"""Taking things out of recall, and bringing them back."""
