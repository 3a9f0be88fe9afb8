"""Migrating a learner's notebook from an earlier revision of its lesson to the current one."""
