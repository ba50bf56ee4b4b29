"""From reviewed candidates to a boat: survey lines, their order, exports and the contact report."""
