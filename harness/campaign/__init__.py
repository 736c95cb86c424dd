"""Campaigns: a folder, the workers that fill it, and the triage of what they find."""
