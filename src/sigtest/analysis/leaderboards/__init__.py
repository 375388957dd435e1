"""The methods that give each algorithm, or each pair, an estimate with an interval."""
