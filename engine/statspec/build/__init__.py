"""From spec files to folders of reports. Nothing is imported here, so that the command starts at once."""
