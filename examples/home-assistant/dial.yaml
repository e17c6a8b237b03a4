blueprint:
  name: The dial sets a light or a volume
  description: >-
    Circle a hand clockwise for more, and anticlockwise for less. The edge-gesture camera needs
    controls = ["dial"] in its settings.
  domain: automation
  homeassistant:
    min_version: 2025.4.0
  input:
    dial:
      name: Dial
      description: The camera's entity that is named Dial.
      selector:
        entity:
          filter: {integration: mqtt, domain: event}
    target:
      name: Light or media player
      selector:
        entity:
          filter:
            - domain: [light, media_player]
    percent_per_turn:
      name: Change for each turn
      default: 20
      selector:
        number: {min: 1, max: 100, unit_of_measurement: "%"}

mode: restart
triggers:
  - trigger: state
    entity_id: !input dial
    not_from: unavailable
    not_to: unavailable
variables:
  dial: !input dial
  target: !input target
  percent_per_turn: !input percent_per_turn
  is_light: "{{ target.startswith('light.') }}"
conditions:
  - "{{ trigger.from_state is not none and trigger.to_state is not none }}"
  - "{{ trigger.to_state.attributes.get('event_type') == 'start' }}"
  - "{{ is_light or state_attr(target, 'volume_level') is number }}"
actions:
  - variables:
      percent: >-
        {{ (state_attr(target, 'brightness') or 0) / 2.55 if is_light
           else state_attr(target, 'volume_level') * 100 }}
      sent: "{{ percent | round }}"
      turns: 0
  # Each round takes the dial's latest value, so a slow light skips values and never lags behind.
  - repeat:
      while: "{{ true }}"
      sequence:
        - variables:
            seen: "{{ as_timestamp(states[dial].last_updated) }}"
            phase: "{{ state_attr(dial, 'event_type') }}"
            latest: "{{ state_attr(dial, 'value') if phase in ['move', 'end'] else turns }}"
            percent: "{{ [0, percent + percent_per_turn * (latest - turns), 100] | median }}"
            turns: "{{ latest }}"
        - if: "{{ percent | round != sent }}"
          then:
            - variables:
                sent: "{{ percent | round }}"
            - if: "{{ is_light }}"
              then:
                - action: light.turn_on
                  target: {entity_id: !input target}
                  data: {brightness_pct: "{{ sent }}"}
              else:
                - action: media_player.volume_set
                  target: {entity_id: !input target}
                  data: {volume_level: "{{ sent / 100 }}"}
        - if: "{{ phase not in ['start', 'move'] }}"
          then:
            - stop: The hand has dropped, or the camera is away.
        - wait_template: "{{ as_timestamp(states[dial].last_updated) != seen }}"
          timeout: {minutes: 1}
          continue_on_timeout: false
