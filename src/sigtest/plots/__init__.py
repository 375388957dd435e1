"""The plots. Importing any of these modules but ``fitting`` and the diagram's loads matplotlib."""
