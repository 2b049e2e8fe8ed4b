//! Decks of every shape, and includes.

use coupes::{Code, Error, Table};
use serde_json::{Value, json};

use crate::support::{Folder, snapshot, state};

fn load(files: &[(&str, &[u8])], table: &str) -> Result<Value, Error> {
    let folder = Folder::with("table.coupes", table);
    files.iter().for_each(|(name, content)| _ = folder.write(name, content));
    let saved = state(&Table::open(folder.path("table.coupes"))?);
    // A saved table needs none of its includes.
    assert_eq!(state(&Table::from_json(&saved.to_string()).unwrap()), saved);
    Ok(saved)
}

#[test]
fn json_decks_of_each_shape() {
    let cases = [
        (r#"[{"n": "a"}, {"n": "b"}]"#, "", json!(["0", "1"])),
        (r#"[{"n": "a"}, {"n": "b"}]"#, "id n", json!(["a", "b"])),
        (r#"{"about": "x", "cards": [{"n": 7, "s": "c"}]}"#, "id [n, s]", json!(["7-c"])),
        (r#"[{"n": 7, "s": "c"}]"#, "id [n, s] joiner \"\"", json!(["7c"])),
        (r#"{"a": {"n": 1}, "b": {"n": 2}}"#, "", json!(["a", "b"])),
        (r#"["AS", "2S", "AS"]"#, "", json!(["AS", "2S", "AS"])),
        (r#"{"sets": {"base": ["a"], "more": ["b"]}}"#, "at \"/sets/more\"", json!(["b"])),
        (
            r#"[{"m": {"n": "a"}, "q": 2}, {"m": {"n": "b"}, "q": 0}]"#,
            "id \"m.n\" quantity q copies 2",
            json!(["a", "a", "a", "a"]),
        ),
    ];
    for (deck, clauses, house) in cases {
        let table =
            load(&[("deck.json", deck.as_bytes())], &format!("deck \"deck.json\" {clauses} into house")).unwrap();
        assert_eq!(table["house"], house, "{deck}");
    }
}

#[test]
fn bundled_decks_and_products() {
    for (deck, count) in [("french", 52), ("spanish", 40), ("tarot", 78)] {
        let table = load(&[], &format!("players ann  deck {deck} into ann")).unwrap();
        assert_eq!(table["players"]["ann"].as_array().unwrap().len(), count);
    }
    let product = "piles row[1..2]  deck { rank: 1..2; suit: { suit: cups, red: true }, swords } into row[2]";
    let table = load(&[], product).unwrap();
    assert_eq!(table["piles"]["row[2]"], json!(["1-cups", "2-cups", "1-swords", "2-swords"]));
    assert_eq!(table["cards"]["2-cups"], json!({"rank": 2, "suit": "cups", "red": true}));
}

const SHEET: &str = "name,cost,code,text\nÉlan,2,007,\"Draw, then\nsay \"\"hi\"\"\"\nOgre,-5.5,1e3,\n";

#[test]
fn a_sheet_as_spreadsheets_save_it() {
    let cards = json!({
        "Élan": {"name": "Élan", "cost": 2, "code": "007", "text": "Draw, then\nsay \"hi\""},
        "Ogre": {"name": "Ogre", "cost": -5.5, "code": "1e3", "text": null},
    });
    let excel = format!("\u{FEFF}{SHEET},,,\n\n,,,\n").replace('\n', "\r\n");
    let separated = |delimiter| SHEET.replace(',', delimiter).replace(&format!("{delimiter} "), ", ").into_bytes();
    let sheets = [
        ("deck.csv", "", SHEET.into()),
        ("deck.CSV", "", excel.clone().into_bytes()),
        ("deck.csv", "", excel.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("deck.csv", "", excel.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("deck.csv", "", format!(",,,\n{}", SHEET.trim_end()).into_bytes()),
        ("deck.txt", "delimiter \";\"", separated(";")),
        ("deck.tsv", "", separated("\t")),
    ];
    for (name, clause, sheet) in sheets {
        assert_eq!(load(&[(name, &sheet)], &format!("deck \"{name}\" id name {clause}")).unwrap()["cards"], cards);
    }
}

#[test]
fn a_deck_that_is_unclear_is_refused_with_its_cause() {
    let decks: [(&str, &[u8], &str); 12] = [
        ("deck.csv", b"name;cost\nOgre;5\n", ""),
        ("deck.csv", b"My cards,\nname,cost\nOgre,5\n", ""),
        ("deck.csv", b"name,cost\nOgre,5,5\n", ""),
        ("deck.csv", b"name,name\nOgre,5\n", ""),
        ("deck.csv", b"name,text\nOgre,\"Big\nElf,Small\n", ""),
        ("deck.csv", b"name\n\xC9lan\n", ""),
        ("deck.csv", b"Name\nOgre\n", "id name"),
        ("deck.csv", b"name\nOgre\nOgre\n", "id name"),
        ("deck.csv", b"name,count\nOgre,two\n", "quantity count into house"),
        ("deck.csv", b"name,plan\nOgre,house tricks\n", ""),
        ("deck.json", br#"{"major": [], "minor": []}"#, ""),
        ("deck.json", b"[]", "into hose"),
    ];
    let refusal = |(name, deck, clauses)| {
        let error = load(&[(name, deck)], &format!("deck \"{name}\" {clauses}")).unwrap_err();
        let folder = std::path::Path::new(&error.diagnostics()[0].places[0].file).parent().unwrap();
        error.to_string().replace(&format!("{}{}", folder.display(), std::path::MAIN_SEPARATOR), "")
    };
    snapshot("errors_in_decks", decks.map(refusal).join("\n"));
}

#[test]
fn plans_are_attached_and_the_last_one_wins() {
    let mut table = Table::from_text(
        "deck { number: 1..3 } into house  var total = 0
        plan when this.number > 1 { total = total + this.number }
        plan for 3 { total = total * 100 }",
    )
    .unwrap();
    table.advance().unwrap();
    assert_eq!(state(&table)["variables"]["total"], 200);
}

#[test]
fn a_table_adds_to_and_overrides_what_it_includes() {
    let files: [(&str, &[u8]); 3] = [
        (
            "rules/base.json",
            br#"{"include": ["common.coupes"], "title": "Base", "house": ["a"], "tests": [{"name": "t"}]}"#,
        ),
        ("rules/common.coupes", b"card a (n: 1)  card b (n: 2)"),
        ("other.coupes", b"include \"rules/common.coupes\"  players ann"),
    ];
    let table =
        load(&files, "include \"rules/base.json\"  include \"other.coupes\"  card b (n: 3)  house b, a").unwrap();
    let cards = json!({"a": {"n": 1}, "b": {"n": 3}});
    assert_eq!(
        table,
        json!({"cards": cards, "title": "Base", "house": ["b", "a"], "players": {"ann": []}, "current": "b"})
    );
}

#[test]
fn a_cycle_and_a_repeated_id_show_both_places() {
    let cycle = load(&[("other.coupes", b"include \"table.coupes\"")], "include \"other.coupes\"").unwrap_err();
    let repeated = load(&[], "deck french  card AS").unwrap_err();
    for (error, code) in [(cycle, Code::Include), (repeated, Code::Duplicate)] {
        let places = &error.diagnostics()[0].places;
        assert_eq!((error.code(), places.len()), (code, 2));
        assert_ne!(places[0].file, places[1].file);
    }
}

#[test]
fn only_regular_files_are_read_and_only_through_the_resolver() {
    assert!(
        load(&[("folder.json/file", b"")], "deck \"folder.json\"").unwrap_err().to_string().contains("regular file")
    );
    assert_eq!(Table::from_text("include \"examples/table.json\"").unwrap_err().code(), Code::File);
}
