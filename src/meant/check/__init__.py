"""All that `meant check` asks of data and config, and `train` before it starts. It loads no torch."""
