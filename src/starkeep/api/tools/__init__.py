"""The model's tools. One definition serves every host."""
