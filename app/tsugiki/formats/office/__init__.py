"""Word, PowerPoint and Excel files. `reading.py` is the way in, and says which module reads which part."""
