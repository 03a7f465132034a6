"""Files in which only part of the text is prose."""
