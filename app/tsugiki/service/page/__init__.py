"""The web page, and the page that describes the API."""
