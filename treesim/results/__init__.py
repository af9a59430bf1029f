"""What the jobs return, and the pages that show it."""
