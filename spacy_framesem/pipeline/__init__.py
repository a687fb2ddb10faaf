"""The spaCy components, and the thinc bridge to the networks."""
