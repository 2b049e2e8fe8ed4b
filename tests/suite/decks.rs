//! Decks of every shape, and includes.

use coupes::{Code, Error, Table};
use serde_json::{Value, json};

use crate::support::{Folder, snapshot, state};

pub fn load(files: &[(&str, &[u8])], table: &str) -> Result<Value, Error> {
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
        (r#"{"a/b": {"~1": [["a"], ["b"]]}}"#, "at \"/a~1b/~01/1\"", json!(["b"])),
        (r#"{"01": ["a"], "1": ["b"]}"#, "at \"/01\"", json!(["a"])),
        (r#"[{"N": "a"}, {"N": "b", "Q": 2}]"#, "id n quantity q", json!(["a", "b", "b"])),
        ("{\"n\": \"a\"}\r\n\r\n{\"n\": \"b\"}\r\n", "id n", json!(["a", "b"])),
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
    let decks: [(&str, &[u8], &str); _] = [
        ("deck.csv", b"name,cost\nOgre,5,5\n", ""),
        ("deck.csv", b"name,name\nOgre,5\n", ""),
        ("deck.csv", b"name,text\nOgre,\"Big\nElf,Small\n", ""),
        ("deck.csv", b"name\n\xC9lan\n", "encoding \"utf-8\""),
        ("deck.csv", b"name\nOgre\n", "encoding \"klingon\""),
        ("deck.csv", b"Nmae\nOgre\n", "id name"),
        ("deck.csv", b"name;cost\nOgre;1.200\nElf;950\n", ""),
        ("deck.csv", b"name,cost\nOgre,1.200\nElf,950\n", ""),
        ("deck.csv", b"name,cost\nOgre,\"1,200\"\n", ""),
        ("deck.csv", b"name;cost\nOgre;1.5\nElf;2,5\n", ""),
        ("deck.csv", b"Ogre,1\nElf,2\n", ""),
        ("deck.csv", b"Ogre,red\nElf,blue\nImp,red\n", ""),
        ("deck.csv", b"prompt\nHello, you\nBye, now\n", ""),
        ("deck.csv", b"Monsters,v2\nname,cost\nOgre,1\nElf,2\n", ""),
        ("deck.csv", b"name,weight\n,kg\nOgre,90\nElf,40\n", ""),
        ("deck.csv", b"name,cost\nOgre,1\n", "header 7"),
        ("deck.csv", b"name,cost\nOgre,1\nElf,2\nTotal,3\n", ""),
        ("deck.csv", b"name,cost\nOgre,1\nElf,2\n,3\n", ""),
        ("deck.csv", b"name,cost\nOgre,1\nElf,2\n\nPrices in gold\n", ""),
        ("deck.csv", b"Monsters\nname\nOgre\nElf\n", ""),
        ("deck.csv", b"name,cost\nOgre,1\nElf,2\n", "totals true"),
        ("deck.csv", b"name,text,cost\nOgre,\",1\nElf,\",2\n", ""),
        ("deck.csv", b"a,b;c\nd,e;f\n", ""),
        ("deck.csv", b"name\nOgre\n", "sheet \"Cards\""),
        ("deck.csv", b"", ""),
        ("deck.txt", b"2 Ogre\nElf\n1 Imp\n", ""),
        ("deck.txt", b"2 Ogre\n\nSideboard\n1 Imp\n", ""),
        ("deck.txt", b"Ogre\nElf\n", ""),
        ("deck.jsonl", b"{\"n\": 1}\n{\"n\": \n", ""),
        ("deck.yaml", b"- name: Ogre\n", ""),
        ("deck.toml", b"[[cards]]\nname = \"Ogre\"\n", ""),
        ("deck.csv", b"%PDF-1.7\n", ""),
        ("deck.csv", b"<!DOCTYPE html>\n<html></html>\n", ""),
        ("deck.xls", b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1\0\0", ""),
        ("deck.xlsx", b"PK\x03\x04\0\0", ""),
        ("deck.json", br#"{"a/b~": [], "c": []}"#, ""),
        ("deck.json", b"[[], []]", "at \"/01\""),
        ("deck.json", b"[[], []]", "at \"/+1\""),
        ("deck.json", b"[[], []]", "at \"/-\""),
        ("deck.json", br#"{"a~b": []}"#, "at \"/a~b\""),
        ("deck.json", br#"{"a/b": []}"#, "at \"/a/b\""),
        ("deck.json", br#"{"cards": []}"#, "at \"cards\""),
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
fn decks_without_ids_are_numbered_on_and_share_their_cards() {
    let files: [(&str, &[u8]); 2] =
        [("a.csv", b"name\nOgre\nOgre\nElf\n"), ("b.jsonl", b"{\"name\": \"Imp\"}\n{\"name\": \"Elf\"}")];
    let table = load(&files, r#"deck "a.csv" into house  deck "b.jsonl" into house"#).unwrap();
    assert_eq!(table["house"], json!(["0", "1", "2", "3", "2"]));
    assert_eq!(table["cards"]["3"], json!({"name": "Imp"}));
    let files: [(&str, &[u8]); 2] = [("a.csv", b"name,qty\nOgre,1\n"), ("b.csv", b"Count,Name,Note\n2,Ogre,\n")];
    let table = load(&files, r#"deck "a.csv" quantity qty into house  deck "b.csv" quantity count into house"#);
    assert_eq!(table.unwrap()["house"], json!(["0", "0", "0"]));
}

#[test]
fn the_same_card_from_two_decks_is_one_card() {
    let both = |other: &str| {
        let files = [("a.csv", &b"name,cost,qty\nOgre,5,1\n"[..]), ("b.csv", other.as_bytes())];
        load(&files, r#"deck "a.csv" id name quantity qty into house  deck "b.csv" id name quantity qty into house"#)
    };
    let table = both("Qty,Cost,Name,Note\n2,5.0,Ogre,\n").unwrap();
    assert_eq!(table["house"], json!(["Ogre", "Ogre", "Ogre"]));
    assert_eq!(table["cards"], json!({"Ogre": {"name": "Ogre", "cost": 5, "qty": 1}}));
    assert_eq!(both("name,cost,qty\nOgre,6,1\n").unwrap_err().code(), Code::Duplicate);
}

#[test]
fn a_deck_list_picks_cards_from_another_deck() {
    let pick = |list: &str, table: &str| {
        load(&[("all.csv", b"name,cost\nOil Lamp,1\n\"Rope, long\",2\n"), ("list.txt", list.as_bytes())], table)
    };
    let pool_first = r#"deck "all.csv" id name  deck "list.txt" into house"#;
    let list_first = r#"deck "list.txt" into house  deck "all.csv" id name"#;
    for list in [
        "2 Oil Lamp\n1 Rope, long",
        "// Mine\r\nDeck\r\n2x Oil Lamp (M21) 159\r\n\r\nTools (1)\r\n1 x Rope, long\r\n",
        "1\tOil Lamp\n1\tOil Lamp\n1\tRope, long\n",
    ] {
        for table in [pool_first, list_first] {
            let table = pick(list, table).unwrap();
            assert_eq!(table["house"], json!(["Oil Lamp", "Oil Lamp", "Rope, long"]), "{list}");
            assert_eq!(table["cards"]["Oil Lamp"]["cost"], 1);
        }
    }
    let misspelt = pick("2 Oil Lmap\n", pool_first).unwrap_err().to_string();
    assert!(misspelt.contains("list.txt:1:3") && misspelt.contains("did you mean `Oil Lamp`?"), "{misspelt}");
    for (part, house) in [("Deck", json!(["Imp", "Imp"])), ("Sideboard", json!(["Elf"]))] {
        let table = format!("deck \"list.txt\" sheet \"{part}\" into house");
        assert_eq!(pick("2 Imp\n\nSideboard:\n1 Elf\n", &table).unwrap()["house"], house);
    }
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
