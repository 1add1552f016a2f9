use sayso_model::{Actor, Event};
use sayso_store::{Durability, Store, history};

async fn store_with(folder: &tempfile::TempDir, texts: &[String]) -> Store {
    let store = Store::open(&folder.path().join("sayso.db")).await.unwrap();
    let mut transaction = store.begin(Durability::Process).await.unwrap();
    let (at, event, actor) = (sayso_model::now(), Event::Performed, &Actor::SYSTEM);
    let entry = history::NewEntry { at, event, actor, note: None, request_id: None, action: None };
    for text in texts {
        history::append_listed(&mut transaction, &entry, text, &[text]).await.unwrap();
        history::append(&mut transaction, &entry).await.unwrap();
    }
    transaction.commit().await.unwrap();
    store
}

#[tokio::test]
async fn a_search_finds_just_the_entries_that_hold_every_word_however_short() {
    let mut texts =
        ["RM -rf data", "ls", "部署到测试", "准备部署", "say \"hi\" * 2", "é", "x"].map(String::from).to_vec();
    // More trigrams start with these two than are looked up.
    texts.extend(('一'..='丿').map(|third| format!("ab{third}")));
    let folder = tempfile::tempdir().unwrap();
    let store = store_with(&folder, &texts).await;

    for words in
        ["", "rm", "LS", "s", "x", "部署", "署", "部署 测", "rm data", "\"", "i\"", "*", "é", "ab", "ab 丁", "zz"]
    {
        let search = history::Search { words, event: None, before: None, limit: 1_000 };
        let items = history::search(store.reader(), &search).await.unwrap();
        let found: Vec<&String> = items.iter().map(|item| &item.summary).collect();
        let has_all =
            |text: &&String| words.split_whitespace().all(|word| text.to_lowercase().contains(&word.to_lowercase()));
        assert_eq!(found, texts.iter().rev().filter(has_all).collect::<Vec<_>>(), "searching for {words}");
    }
}
