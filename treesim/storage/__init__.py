"""Everything that reaches the disk does so whole or not at all."""
