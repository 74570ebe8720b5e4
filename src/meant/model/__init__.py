"""The saved model: its folder and its parts."""
