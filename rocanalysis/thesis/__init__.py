"""The reproduction of Kutálek's thesis: its printed values against ours."""
