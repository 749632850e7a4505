"""Arrays, compiled kernels, tries and vocabularies: what every other folder stands on."""
