blueprint:
  name: A gesture does something
  description: Runs your actions when an edge-gesture camera sees a gesture.
  domain: automation
  homeassistant:
    min_version: 2024.10.0
  input:
    camera:
      name: Camera
      description: The camera's entity that is named Gesture.
      selector:
        entity:
          filter: {integration: mqtt, domain: event}
    gesture:
      name: Gesture
      description: Choose one, or type the name of one that you taught.
      selector:
        select:
          custom_value: true
          options:
            - swipe_left
            - swipe_right
            - swipe_up
            - swipe_down
            - wave
            - palm
            - thumbs_up
            - circle_clockwise
            - circle_anticlockwise
    actions:
      name: Actions
      selector:
        action:

mode: queued
triggers:
  - trigger: state
    entity_id: !input camera
    # Else the last gesture would act again when the camera comes back.
    not_from: unavailable
    not_to: unavailable
variables:
  gesture: !input gesture
conditions:
  - "{{ trigger.from_state is not none and trigger.to_state is not none }}"
  - "{{ trigger.to_state.attributes.get('event_type') == gesture | string }}"
actions: !input actions
