"""The methods that compare algorithms pair by pair."""
