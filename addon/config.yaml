name: Activity Discovery
version: 0.1.0
slug: activity_discovery
description: Learns what people do at home from privacy-preserving sensors
image: activity-discovery.invalid/engine
arch: [aarch64, amd64]
startup: services
discovery: [activity_discovery]
watchdog: http://[HOST]:[PORT:8099]/health
ingress: true
ingress_port: 8099
panel_icon: mdi:home-search-outline
panel_title: Activities
panel_admin: true
ports:
  8099/tcp: null
  8771/tcp: null
  8772/tcp: null

# The engine goes on through a backup, and so do its alerts.
backup_pre: activity-discovery backup begin --data /data
backup_post: activity-discovery backup end --data /data
backup_exclude:
  - "*_activity_discovery/cache"
  - "*_activity_discovery/camera"
  - "*_activity_discovery/downloads"

# Only devices chosen in the integration are ever opened.
uart: true # Radars and lidar
usb: true # OAK-D
video: true # Lepton
audio: true # A microphone
devices: [/dev/i2c-1] # MLX90640
map:
  - type: app_config # A TI radar's .cfg file
    read_only: true
