"""Arrays in, frozen results out. Nothing here knows of files, tables, plots or the config."""
