"""The pipeline's stages in memory, as the small objects that a job is handed."""
