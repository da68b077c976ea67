blueprint:
  name: Send a message about an alert
  description: >-
    Sends the reason when an Activity Discovery alert comes on. For escalation, retries and buttons, choose
    targets under Configure → Notifications instead.
  domain: automation
  input:
    alerts:
      name: Alerts
      selector:
        entity:
          multiple: true
          filter:
            integration: activity_discovery
            device_class: problem
    targets:
      name: Send to
      selector:
        entity:
          multiple: true
          filter:
            domain: notify

mode: queued
triggers:
  # From any state, so that an alert which is found on after an outage counts.
  - trigger: state
    entity_id: !input alerts
    to: "on"
actions:
  - action: notify.send_message
    target:
      entity_id: !input targets
    data:
      title: "{{ trigger.to_state.name }}"
      message: "{{ trigger.to_state.attributes.reason }}"
