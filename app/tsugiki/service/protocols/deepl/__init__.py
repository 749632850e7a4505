"""DeepL's API, as its clients use it."""
