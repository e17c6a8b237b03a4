"""The weights that ship with the project, which are made from rendered video alone."""
