"""From checked data to results: decides which methods apply to a study."""
