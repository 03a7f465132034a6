"""Ways to run a saved model without torch, and how they compare with it."""
