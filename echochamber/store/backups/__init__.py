"""Backups: the files that hold them, and copying a database into and out of one."""
