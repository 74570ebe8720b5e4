"""Other tools' exports."""
