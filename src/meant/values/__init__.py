"""From a slot's text to its value: a list's entry, a number, a duration or a date."""
