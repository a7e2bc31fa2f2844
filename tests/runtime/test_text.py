import pytest

from fogtable.runtime.text import decode

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_text_reads_the_same_however_it_was_saved(encoding):
    assert decode("01■\r\n🚩".encode(encoding)) == "01■\r\n🚩"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_the_mark_gives_the_order_of_the_bytes(encoding):
    assert decode("\ufeff01■\r\n🚩".encode(encoding)) == "01■\r\n🚩"


@pytest.mark.parametrize("text", ["", "1", "■□", "\ufeff■□"])
def test_text_need_not_start_as_json_does(text):
    assert decode(text.encode()) == text.removeprefix("\ufeff")
    assert decode(text.encode("utf-16")) == text


@pytest.mark.parametrize("raw", ["01·#".encode("cp1252"), b"\xed\xa0\x80", b"\xff\xfe0"])
def test_nothing_is_guessed_or_replaced(raw):
    with pytest.raises(UnicodeDecodeError):
        decode(raw)
