"""Files whose text is translated while all else in them stays."""
