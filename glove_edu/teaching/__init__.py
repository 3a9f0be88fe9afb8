"""Tools for lecturers."""
