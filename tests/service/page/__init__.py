"""The web page in a real Chromium, against real servers. As a package, its tests share one browser."""
