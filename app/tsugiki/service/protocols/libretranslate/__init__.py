"""LibreTranslate's API, with Tsugiki's additions."""
