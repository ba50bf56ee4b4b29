"""The menu, the engine's set-up and process, and the review panel."""
