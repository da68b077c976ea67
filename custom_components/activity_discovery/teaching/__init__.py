"""Teaching by camera: the stills that go to the engine, the clips that come of them, and the vision model."""
