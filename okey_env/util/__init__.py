"""What any program needs: errors, files, translation, and what every command shares."""
