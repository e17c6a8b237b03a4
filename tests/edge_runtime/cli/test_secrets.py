import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_runtime.support.urls import masked
from tests.helpers import SAMPLE, cli

URL = "rtsp://admin:SECRET@127.0.0.1:8554/room"


@settings(max_examples=500)
@given(
    st.text("QZ@/:?#&'\" %\\", max_size=8).filter(lambda text: ": " not in text),
    st.sampled_from(["rtsp://", "rtsp:/", "RTSP//", "rtsp:", "rtps:/", "http:\\\\", "/etc/", ""]),
    st.sampled_from(["{}", "Error: {}: no such file.", "got ({!r}) and more"]),
)
def test_no_part_of_a_login_is_shown_however_the_address_is_mistyped(password, start, message):
    assert not set(masked(message.format(f"{start}admin:Q{password}@cam/1"))) & set("QZ")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (f"{URL}: it is back.", "rtsp://127.0.0.1:8554: it is back."),
        ("'https://hub/api/webhook/SECRET' is wrong", "'https://hub' is wrong"),
        ("http://[::1]:80/a?b=SECRET", "http://[::1]:80"),
        ("rtsp://admin:SECRET", "rtsp://admin"),
        ("cam/video?u=me&p=SECRET: no such file", "cam/video?...: no such file"),
        ("cam/user=me_password=SECRET_channel=1.sdp", "cam/user=me_password=..."),
        ("extra argument (CRET@10.0.0.2/a)", "extra argument (...@10.0.0.2/a)"),
    ],
)
def test_what_is_left_of_an_address(text, shown):
    assert masked(text) == masked(shown) == shown


@pytest.mark.parametrize(
    "text",
    [
        "The preview is at http://127.0.0.1:8765/",
        "clips/wave@2x.mp4: there is no such file. Ask me@example.org.",
        r"C:\Users\me@home\a.mp4: the file is empty.",
        "An address starts with rtsp:// or http://, with a colon and two slashes.",
    ],
)
def test_other_text_is_left_alone(text):
    assert masked(text) == text


@pytest.mark.parametrize(
    ("arguments", "toml", "words"),
    [
        (["run"], f'source = "{URL.replace("//", "/")}"', "two slashes"),
        (["run"], '[[command]]\nrun = ["curl -u me:SECRET hub"]', "each argument apart"),
        (["run", "--source", SAMPLE], f'[[command]]\nrun = ["ls", "{URL}"]', "failed with status"),
        (["run", "--camera", URL], None, "as source"),
        (["run", "--rotate", URL], None, "not a valid integer"),
        (["run", URL], None, "extra argument"),
        (["run", "--config", URL], None, "No such file"),
        ([URL], None, "No such command"),
        (["classify", URL], None, "not a clip"),
        (["eval", URL], None, "Error"),
    ],
)
def test_no_command_prints_a_password(tmp_path, arguments, toml, words):
    (tmp_path / "run.toml").write_text(toml or "")
    done = cli(*arguments, *(["--config", tmp_path / "run.toml"] if toml else []))
    assert words in done.stderr
    assert "SECRET" not in done.stdout + done.stderr
