"""Rosters as spreadsheets."""
