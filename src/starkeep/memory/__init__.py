"""The write path: recording messages, and saving, correcting and linking memories."""
