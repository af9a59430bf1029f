"""Training a judge: its examples, its adapter, and the numbers that join it with the trees."""
