"""Answering Discord: cards, buttons, and getting each answer there. It names no feature."""
