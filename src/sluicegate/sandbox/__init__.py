"""Single-use Deno sandboxes. Private."""
