from tsugiki import Translator
from tsugiki.memory.store.address import database_address
from tsugiki.memory.store.library import Library
from tsugiki.memory.store.records import LOCAL

TEXT = "She sent me a new ticket this morning."


def test_a_correction_shows_at_once_and_goes_when_it_is_deleted(tmp_path, monkeypatch):
    monkeypatch.setattr("tsugiki.memory.store.library._FRESH_SECONDS", 0)
    url = f"sqlite:///{tmp_path}/memories.db"
    translator = Translator(database_url=url)
    before = translator.translate(TEXT, "en", "ja")
    for term in ("案件", "問い合わせ票"):
        translator.suggest("Close the ticket.", f"{term}を閉じます。", "en", "ja")
        assert term in translator.translate(TEXT, "en", "ja")
    assert Translator(database_url=url, owner="other").translate(TEXT, "en", "ja") == before

    translator.suggest("Feed the cat.", "猫に餌をやります。", "en", "ja")
    shelf = Library(database_address(url)).shelf(LOCAL, "memory")
    shelf.remove("default", [unit.id for unit in shelf.search("default", "ticket")])
    assert translator.translate(TEXT, "en", "ja") == before
