"""The window. Panels read one document and send it edits; they never talk to each other."""
