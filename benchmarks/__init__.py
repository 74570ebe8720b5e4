"""The published figures: configs, a runner that saves and resumes, and the writer of the tables."""
