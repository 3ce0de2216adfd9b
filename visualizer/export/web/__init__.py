"""The interactive web page: recorded drawing and text, and the player that shows them."""
