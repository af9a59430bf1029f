"""Reading, splitting and aligning whole documents."""
