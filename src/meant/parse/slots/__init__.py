"""From tags and hypotheses to slots with values."""
