"""Metrics, confidence intervals, verdicts and tuning."""
