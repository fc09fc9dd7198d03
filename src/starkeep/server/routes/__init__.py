"""One module for each subject. A handler takes the Keep and a body, in a worker thread."""
