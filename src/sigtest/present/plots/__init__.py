"""The plots. Importing any of these modules loads matplotlib."""
