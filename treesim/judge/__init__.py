"""The judge: an entailment model, an adapter that was trained for it, and the numbers that join it with the trees."""
