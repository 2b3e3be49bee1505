"""The modes choose the hand on the table: ordinary play, the deal of the day, or a replay."""
