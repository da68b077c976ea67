"""The running engine, without its network face: it takes in sensors, follows rooms and keeps learning."""
