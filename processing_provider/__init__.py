"""Every job of the engine as a Processing algorithm."""
