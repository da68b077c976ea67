get_questions:
  fields:
    count:
      default: 5
      selector:
        number:
          min: 1
          max: 100
    config_entry_id: &engine
      selector:
        config_entry:
          integration: activity_discovery

answer:
  fields:
    room: &room
      required: true
      selector:
        area:
    start: &time
      required: true
      selector:
        datetime:
    end: *time
    activity:
      example: Cooking
      selector:
        text:
    zone: &zone
      example: Stove
      selector:
        text:
    config_entry_id: *engine

answer_now:
  fields:
    room: *room
    activity: &name
      required: true
      example: Cooking
      selector:
        text:
    zone: *zone
    config_entry_id: *engine

rename:
  fields:
    entity_id: &node
      required: true
      selector:
        entity:
          filter:
            integration: activity_discovery
            domain: binary_sensor
    name: *name

merge:
  fields:
    entity_id: *node
    into: *node

get_clips:
  fields:
    config_entry_id: *engine

find_clips:
  fields:
    config_entry_id: *engine

approve_clips: &clips
  fields:
    clips:
      selector:
        text:
          multiple: true
    config_entry_id: *engine

discard_clips: *clips

acknowledge:
  target: &alert
    entity:
      integration: activity_discovery
      domain: binary_sensor
      device_class: problem

snooze:
  target: *alert
  fields:
    minutes: &minutes
      required: true
      default: 60
      selector:
        number:
          min: 0
          max: 4320
          unit_of_measurement: min
          mode: box

pause_for_visitor:
  fields:
    minutes: *minutes
    config_entry_id: *engine
