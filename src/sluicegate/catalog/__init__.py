"""Tool definitions: names, schemas, TypeScript and search. Private."""
