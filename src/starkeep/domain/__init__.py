"""The records, their rules and the errors. No input or output happens here."""
