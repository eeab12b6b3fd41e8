"""Sluicegate with every control on, beside FastMCP with none."""
