network:
  8099/tcp: The engine. Give it a port only if a sensor bridge on another machine must reach it.
  8771/tcp: Sensor Logger. Give it a port only if a watch or phone pushes to it.
  8772/tcp: Sensor Logger, for a second watch or phone.
