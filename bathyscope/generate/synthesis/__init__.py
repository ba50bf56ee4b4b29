"""Paste pictures of an object into real imagery, as they would look through water."""
