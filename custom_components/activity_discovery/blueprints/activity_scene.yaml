blueprint:
  name: Set a scene for an activity
  description: Turns on a scene when an activity starts, and if you wish another once it has been over for a while.
  domain: automation
  input:
    activity:
      name: Activity
      selector:
        entity:
          filter:
            integration: activity_discovery
            domain: binary_sensor
    scene:
      name: Scene at the start
      selector: &scene
        entity:
          filter:
            domain: scene
    scene_after:
      name: Scene afterwards
      default: ""
      selector: *scene
    pause:
      name: Over for
      description: A shorter break changes nothing.
      default: {minutes: 2}
      selector:
        duration:

variables:
  scenes:
    start: !input scene
    end: !input scene_after
mode: queued
triggers:
  # A return from unavailable is neither a start nor an end.
  - trigger: state
    entity_id: !input activity
    from: "off"
    to: "on"
    id: start
  - trigger: state
    entity_id: !input activity
    from: "on"
    to: "off"
    for: !input pause
    id: end
conditions: "{{ scenes[trigger.id] != '' }}"
actions:
  - action: scene.turn_on
    target:
      entity_id: "{{ scenes[trigger.id] }}"
