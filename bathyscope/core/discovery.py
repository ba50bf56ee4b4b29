"""Find the parts that a package holds, so that adding one is adding a file."""

import importlib
import pkgutil


def declared_in[T](package: str, kind: type[T]) -> list[T]:
    """Every instance of `kind` at the top level of the package's modules, in the order of their names."""
    folders = importlib.import_module(package).__path__
    modules = [importlib.import_module(f"{package}.{module.name}") for module in pkgutil.iter_modules(folders)]
    return [value for module in modules for value in vars(module).values() if isinstance(value, kind)]
