"""Figures and widgets that several lessons use."""
