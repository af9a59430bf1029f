"""Word statistics and the attention weights made from them."""
