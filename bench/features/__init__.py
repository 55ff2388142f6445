"""The rows of `everything.py`: each feature through the command, HTTP and Python."""
