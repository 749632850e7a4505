"""What the readers of all formats share: parts, inline codes, wrapped lines, zips and languages."""
