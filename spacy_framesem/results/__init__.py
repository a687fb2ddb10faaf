"""What users do with frames: read them, search them and make tables of them. No spaCy, no torch."""
