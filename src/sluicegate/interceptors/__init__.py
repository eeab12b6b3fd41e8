"""The one road that every call takes; start at `chain`. Private."""
