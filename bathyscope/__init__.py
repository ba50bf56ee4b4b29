"""Find things under water. The Python interface is `bathyscope.api`."""

__version__ = "0.3.0"
