"""The only code that knows how words, frames and trees sit on a Doc."""
