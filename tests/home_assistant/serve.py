"""Home Assistant with MQTT, automations, and its demo lights and players. It runs in its own venv.

python serve.py CONFIG_FOLDER BROKER_PORT

`hass` would also start a web server, analytics and a look at the network. This opens no socket but
the broker's. Each line of stdin is a service call or null, and is answered with every state.
"""

import asyncio
import json
import logging
import sys
from unittest.mock import Mock

from homeassistant import auth, bootstrap, config, config_entries, core, loader
from homeassistant.components.demo import light, media_player
from homeassistant.helpers.json import json_dumps
from homeassistant.setup import async_setup_component


async def started(folder, port):
    hass = core.HomeAssistant(folder)
    hass.config.skip_pip = True
    loader.async_setup(hass)
    settings = await config.async_hass_config_yaml(hass)
    hass.config_entries = config_entries.ConfigEntries(hass, settings)
    assert await bootstrap.async_load_base_functionality(hass)
    hass.auth = await auth.auth_manager_from_config(hass, [], [])
    hass.http = Mock()
    hass.config.components.add("http")
    for domain in ("homeassistant", "light", "media_player", "automation"):
        assert await async_setup_component(hass, domain, settings)
    for domain, demo in (("light", light), ("media_player", media_player)):
        entities = []
        await demo.async_setup_entry(hass, None, entities.extend)
        await hass.data[domain].async_add_entities(entities)
    await hass.async_start()
    form = await hass.config_entries.flow.async_init("mqtt", context={"source": "user"})
    plain = {"set_client_cert": False, "set_ca_cert": "off", "transport": "tcp"}
    broker = {"broker": "127.0.0.1", "port": port, "other_settings": plain}
    done = await hass.config_entries.flow.async_configure(form["flow_id"], broker)
    assert done["type"] == "create_entry", done
    return hass


async def main(folder, port):
    hass = await started(folder, int(port))
    while line := await asyncio.to_thread(sys.stdin.readline):
        if call := json.loads(line):
            await hass.services.async_call(*call, blocking=True)
        print(json_dumps({one.entity_id: one for one in hass.states.async_all()}), flush=True)
    await hass.async_stop()


logging.basicConfig(level=logging.WARNING)
asyncio.run(main(*sys.argv[1:]))
