"""From a file or a DataFrame to checked arrays and an account of every row."""
