"""From a model's traffic to new examples."""
