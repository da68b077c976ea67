blueprint:
  name: Switch off on an alert
  description: >-
    Switches something off or closes a valve when an Activity Discovery alert comes on. It never switches back on.
    That may end the alert before anyone is notified, so say below whom to tell.
  domain: automation
  input:
    alert:
      name: Alert
      selector:
        entity:
          filter:
            integration: activity_discovery
            device_class: problem
    appliances:
      name: Switch off
      selector:
        entity:
          multiple: true
          filter:
            domain: [switch, valve, climate, fan, light, water_heater]
    afterwards:
      name: Afterwards
      description: The variable `reason` says why.
      default: []
      selector:
        action:

variables:
  alert: !input alert
  appliances: !input appliances
  reason: "{{ state_attr(alert, 'reason') }}"
mode: queued
triggers:
  - trigger: state
    entity_id: !input alert
    to: "on"
  - trigger: homeassistant
    event: start
conditions:
  - condition: state
    entity_id: !input alert
    state: "on"
actions:
  - repeat:
      for_each: "{{ appliances }}"
      sequence:
        - action: "{{ 'valve.close_valve' if repeat.item.startswith('valve.') else 'homeassistant.turn_off' }}"
          target:
            entity_id: "{{ repeat.item }}"
          continue_on_error: true
  - sequence: !input afterwards
