"""What reports and plots share: numbers and phrases as a reader sees them, colours, and saving."""
