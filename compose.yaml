# The engine, for a Home Assistant that has no app store: docker compose up --detach
name: activity-discovery

services:
  engine:
    build:
      context: .
      dockerfile: addon/Dockerfile
    init: true
    restart: unless-stopped
    ports:
      # Enough for a Home Assistant on this machine's own network. For any other, give an address that it can reach.
      - 127.0.0.1:8099:8099
    volumes:
      - data:/data
    # Each sensor that is plugged into this machine:
    # devices:
    #   - /dev/ttyUSB0

volumes:
  data:
