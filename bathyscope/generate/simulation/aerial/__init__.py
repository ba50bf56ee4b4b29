"""Wrecks as a camera sees them from the air: on a bed, through water, among boats and a shore."""
