"""What is particular to classic Okey."""
