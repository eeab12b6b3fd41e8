"""Good, hostile and oversized work, while parts are killed."""
