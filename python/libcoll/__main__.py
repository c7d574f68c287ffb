"""python -m libcoll: compiles the adapter ahead of the first job, and prints where it is."""

from libcoll import _adapter

_adapter.load()
print(_adapter.path())
