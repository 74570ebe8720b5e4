"""The HTTP and Wyoming servers. Importing this package loads no web framework; its modules do."""
