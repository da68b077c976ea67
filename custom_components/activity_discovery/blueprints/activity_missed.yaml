blueprint:
  name: Act when an activity is missed
  description: >-
    Acts at a set time if an activity has not been seen that day. First enable the activity's "last seen" sensor, on
    its room's device page. It also acts if that sensor is unavailable, since nobody then knows.
  domain: automation
  input:
    last_seen:
      name: The activity's "last seen" sensor
      selector:
        entity:
          filter:
            integration: activity_discovery
            device_class: timestamp
    after:
      name: Counts from
      description: If this is later than the time below, it means the day before.
      default: "04:00:00"
      selector:
        time:
    by:
      name: Expected by
      selector:
        time:
    unless:
      name: Not while any of these is on
      description: Such as away mode.
      default: []
      selector:
        entity:
          multiple: true
    missed:
      name: Then
      selector:
        action:

variables:
  last_seen: !input last_seen
  after: !input after
  unless: !input unless
triggers:
  - trigger: time
    at: !input by
conditions:
  - "{{ unless | select('is_state', 'on') | list == [] }}"
  - >-
    {% set start = today_at(after) - timedelta(days=1 if today_at(after) > now() else 0) %}
    {{ as_timestamp(states(last_seen), 0) < as_timestamp(start) }}
actions: !input missed
