//! Sheets as people save them: delimited text and workbooks.

use std::io::{Cursor, Write};

use coupes::{Code, Error, Table};
use serde_json::{Value, json};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::{
    decks::load,
    support::{Folder, repository},
};

fn read(name: &str, content: impl AsRef<[u8]>, clauses: &str) -> Result<Value, Error> {
    load(&[(name, content.as_ref())], &format!("deck \"{name}\" {clauses} into house"))
}

/// The cards that a deck deals, in order.
#[track_caller]
fn cards(name: &str, content: impl AsRef<[u8]>, clauses: &str) -> Value {
    let shown = String::from_utf8_lossy(content.as_ref()).into_owned();
    let table = read(name, content, clauses).unwrap_or_else(|error| panic!("{error}\n{shown}"));
    table["house"].as_array().unwrap().iter().map(|id| table["cards"][id.as_str().unwrap()].clone()).collect()
}

/// The values of the column `v`.
#[track_caller]
fn values(sheet: &str, clauses: &str) -> Value {
    cards("deck.csv", sheet, clauses).as_array().unwrap().iter().map(|card| card["v"].clone()).collect()
}

fn clean() -> Value {
    json!([{"name": "Lamp", "cost": 0.5}, {"name": "Rope", "cost": 2}])
}

#[test]
fn every_layout_gives_the_clean_cards() {
    for sheet in [
        "name;cost\nLamp;0,5\nRope;2\n",
        "name\tcost\rLamp\t0.5\rRope\t2",
        "name|cost\nLamp|0.5\nRope|2\n",
        "name,cost\nLamp,\"0,5\"\nRope,2\n",
        "sep=^\r\nname^cost\r\nLamp^0.5\r\nRope^2\r\n",
        "\u{FEFF}\u{FEFF}\"sep=;\"\nname;cost\nLamp;0,5\nRope;2\n",
        "Camping deck,\n,\nname,cost\nLamp,0.5\nRope,2\n",
        "Camping, second edition\nname;cost\nLamp;0,5\nRope;2\n",
        "Camping\nname|cost\nLamp|0.5\nRope|2\n",
        "# Exported today\n# By me\nname,cost\nLamp,0.5\nRope,2\n",
        "Author,Jo,\nVersion,2,\n\n,name,cost\n,Lamp,0.5\n,Rope,2\n",
        ",name,cost\n0,Lamp,0.5\n1,Rope,2\n",
        "name, cost,\n \"Lamp\" , \"0.5\",\n\nRope , 2,\n",
        "name,cost\nLamp,0.5\nname,cost\nRope,2\n",
        "```csv\nname,cost\nLamp,0.5\nRope,2\n```\n",
    ] {
        for clauses in ["", "id NAME"] {
            assert_eq!(cards("deck.csv", sheet, clauses), clean(), "{sheet}");
        }
    }
    assert_eq!(cards("deck.txt", "name\tcost\nLamp\t0.5\nRope\t2\n", ""), clean());
}

#[test]
fn a_clause_settles_what_is_unclear() {
    for (sheet, clauses) in [
        ("Lamp,0.5\nRope,2\n", "columns [name, cost]"),
        ("Deck,v2\r\n\r\nname,cost\r\nLamp,0.5\r\nRope,2\r\n", "header 3"),
        ("a,b\n,kg\nLamp,0.5,note\nRope,2\n", r#"header 2 columns [name, cost, ""]"#),
        ("name;cost\nLamp;0,500\nRope;2\nSumme;2,5\n", "totals true"),
        ("name,cost\nLamp,0.5\nSubtotal,0.5\nRope,2\nSubtotal,2\nGrand total:,2.5\n", "totals true"),
        ("name,cost\nLamp,0.5\nRope,2\nTotal: 2 cards,\n\nPrices in gold\n", "totals true"),
        ("name,cost\nLamp,0.5\nRope,2\nYhteensä,2.5\n", "totals true"),
    ] {
        let costs = |cards: Value| {
            cards
                .as_array()
                .unwrap()
                .iter()
                .map(|card| (card["name"].clone(), card["cost"].as_f64()))
                .collect::<Vec<_>>()
        };
        assert_eq!(costs(cards("deck.csv", sheet, clauses)), costs(clean()), "{sheet}");
    }
    assert_eq!(values("name,v\nLamp,1\nRope,2\nTotal,3\n", "totals false"), json!([1, 2, 3]));
    assert_eq!(values("name;v\nLamp;1.200\n", r#"decimal ",""#), json!([1200]));
    assert_eq!(values("name;v\nLamp;1.200\nRope;1,5\n", r#"decimal ".""#), json!([1.2, "1,5"]));
    let stray = "name\tv\nLamp\t\"Bright\nNail\t6\"\n";
    assert!(read("deck.csv", stray, "").unwrap_err().to_string().contains("`quotes false`"));
    assert_eq!(values(stray, "quotes false"), json!(["\"Bright", "6\""]));
    assert_eq!(values(stray, "quotes true"), json!(["Bright\nNail\t6"]));
}

#[test]
fn cards_that_resemble_a_mistake_are_cards() {
    for (sheet, wanted) in [
        ("name,v\nLamp,1\nRope,2\nTotal Eclipse,3\n", json!([1, 2, 3])),
        ("name,v\nLamp,1\nSum,5\nRope,2\n", json!([1, 5, 2])),
        ("v\n1\n2\n3\n", json!([1, 2, 3])),
        ("name,v,1,2\nLamp,a,5,6\n", json!(["a"])),
        ("name,v,w\nMimic,*,*\nOgre,1,2\nElf,3,4\n", json!(["*", 1, 3])),
        ("v\nWait; go\nStop; look\n", json!(["Wait; go", "Stop; look"])),
        ("name,v\nLamp,a;b;c\nRope,d;e;f\n", json!(["a;b;c", "d;e;f"])),
        ("name,v\nLamp,\"Draw\nthen, rest\"\n", json!(["Draw\nthen, rest"])),
        ("name,v,w\nLamp\nRope,2\n", json!([null, 2])),
        ("monster,v\nOgre,a;name\nElf,b;c\n", json!(["a;name", "b;c"])),
        ("v\napple\nsum\n", json!(["apple", "sum"])),
        ("id,v\n1,Easy\n2,Hard\n4,Average\n", json!(["Easy", "Hard", "Average"])),
        ("level,v\nEasy,1\nAverage,1\nHard,5\n", json!([1, 1, 5])),
    ] {
        assert_eq!(values(sheet, ""), wanted, "{sheet}");
    }
}

#[test]
fn a_row_of_totals_is_never_taken_for_a_card() {
    for sheet in [
        "name,price\nLamp,1\nRope,2\nTotal price,3\n",
        "qty,name\n1,Lamp\n2,Rope\n3,Total\n",
        ",name,cost\n0,Lamp,1\n1,Rope,2\n2,Total,\n",
        "name\nLamp\nRope\nTotal: 2 cards\n",
    ] {
        assert!(read("deck.csv", sheet, "").unwrap_err().to_string().contains("`totals true`"), "{sheet}");
        assert_eq!(cards("deck.csv", sheet, "totals true").as_array().unwrap().len(), 2, "{sheet}");
    }
}

#[test]
fn one_column_is_never_split_or_counted_unasked() {
    let sheet = "v\nRed;green\nBlue;yellow\n";
    assert!(read("deck.csv", sheet, "").unwrap_err().to_string().contains(r#"add `delimiter ","` for one column"#));
    assert_eq!(values(sheet, r#"delimiter ",""#), json!(["Red;green", "Blue;yellow"]));
    for clause in [r#"delimiter ";""#, "header 2"] {
        assert_eq!(cards("deck.csv", sheet, clause), json!([{"Red": "Blue", "green": "yellow"}]));
    }
    assert_eq!(values("Lager\nKarte;v\nLampe;1\nSeil;2\n", ""), json!([1, 2]));
    for header in ["deck", "#name", "Cards:"] {
        assert_eq!(cards("deck.csv", format!("{header}\n2 of Clubs\n"), ""), json!([{header: "2 of Clubs"}]));
    }
}

#[test]
fn json_is_not_taken_for_another_format() {
    assert_eq!(cards("deck.jsonl", "[\n\"a\",\n\"b\"\n]", ""), json!(["a", "b"]));
    let error = read("deck.json", r#"["a", "b"]"#, r#"delimiter ";""#).unwrap_err().to_string();
    assert!(error.contains("`delimiter` does not apply"), "{error}");
}

#[test]
fn a_column_is_typed_as_a_whole() {
    for (cells, wanted) in [
        (&["+1", "2.5E-01", "−3", ".5", "１２"][..], json!([1, 0.25, -3, 0.5, 12])),
        (&["1.200", "2,5", "1\u{A0}234,5"], json!([1200, 2.5, 1234.5])),
        (&["1,200", "1,234.5"], json!([1200, 1234.5])),
        (&["2", "10", "J", "Q", "K", "*"], json!([2, 10, "J", "Q", "K", "*"])),
        (&["007", "010", "123"], json!(["007", "010", "123"])),
        (&["1e3", "2E5"], json!(["1e3", "2E5"])),
        (&["1", "2", "+2", "Skip"], json!([1, 2, "+2", "Skip"])),
        (&["0,4,4", "1,2", "3"], json!(["0,4,4", "1,2", 3])),
        (&["TRUE", "false", "", "-", "WAHR"], json!([true, false, null, "-", true])),
        (&["True", "Paris"], json!(["True", "Paris"])),
    ] {
        let rows: Vec<String> = cells.iter().map(|cell| format!("card;{cell}\n")).collect();
        assert_eq!(values(&format!("name;v\n{}", rows.concat()), ""), wanted);
    }
    assert_eq!(values("name;v;w\nLamp;1.200;2,5\n", ""), json!([1200]));
    assert_eq!(values("name,v\nLamp,1.125\nRope,2\n", ""), json!([1.125, 2]));
    assert_eq!(values("name,v,w\nLamp,\"1,2\",0.5\n", ""), json!(["1,2"]));
}

#[test]
fn ids_stay_as_they_are_written() {
    let table = read("deck.csv", "V;Qty\n+1;\n1;2\n0,50;1\n", "id v quantity qty").unwrap();
    assert_eq!(table["house"], json!(["+1", "1", "1", "0,50"]));
    assert_eq!(table["cards"]["+1"], json!({"V": 1, "Qty": null}));
    assert_eq!(read("deck.csv", "a;b\n1.200;TRUE\n", "id [a, b]").unwrap()["house"], json!(["1.200-TRUE"]));
}

#[test]
fn quotes_that_enclose_nothing_are_text() {
    for (cell, wanted) in [
        (r#"6" nail"#, r#"6" nail"#),
        (r#""Too bright," she said"#, r#""Too bright," she said"#),
        (r#""Hi" and "bye""#, r#""Hi" and "bye""#),
        (r#""The "Big" Deal""#, r#"The "Big" Deal"#),
        (r#""Say "élan", then go""#, r#"Say "élan", then go"#),
        (r#"  "Light, then ""rest""" "#, r#"Light, then "rest""#),
    ] {
        for delimiter in [",", ";", "\t"] {
            let sheet = format!("v{delimiter}w\n{cell}{delimiter}\"é\"\n");
            assert_eq!(cards("deck.csv", &sheet, ""), json!([{"v": wanted, "w": "é"}]), "{sheet}");
        }
    }
}

fn warnings(sheet: &[u8], clauses: &str) -> Vec<String> {
    let folder = Folder::with("table.coupes", format!("deck \"deck.csv\" {clauses} into house"));
    let table = Table::open(folder.write("deck.csv", sheet).path("table.coupes")).unwrap();
    table.warnings().iter().map(|warning| warning.message.clone()).collect()
}

#[test]
fn an_old_encoding_is_detected_or_given() {
    let western = b"v\n\xC9p\xE9e l\xE9g\xE8re\n";
    assert_eq!((cards("deck.csv", western, ""), warnings(western, "")), (json!([{"v": "Épée légère"}]), vec![]));
    let (japanese, clause) = (encoding_rs::SHIFT_JIS.encode("v\nひかりのランプ\n").0, r#"encoding "shift_jis""#);
    assert_eq!(cards("deck.csv", &japanese, clause), json!([{"v": "ひかりのランプ"}]));
    assert!(warnings(&japanese, "")[0].contains("is not UTF-8, and is read as"));
    assert_eq!(cards("deck.csv", b"v\nna\xEFve\n\xA35 note\n", ""), json!([{"v": "naïve"}, {"v": "£5 note"}]));
    assert_eq!(warnings(&japanese, clause), [""; 0]);
}

#[test]
fn a_number_gone_wrong_is_a_warning() {
    assert_eq!(warnings(b"name,v\nLamp,$2\n", ""), ["`$2` has a unit, and is read as text"]);
    assert_eq!(warnings(b"name,v\nLamp,$2\n", r#"decimal ".""#), [""; 0]);
    assert_eq!(
        warnings(b"name,a,b\nLamp,#REF!,1\nRope,2,(3)\n", ""),
        ["`#REF!` is a formula's error, and is read as text", "`(3)` stands among numbers, and is read as text"]
    );
}

#[test]
fn no_mix_of_awkward_pieces_panics() {
    const PIECES: [&str; 16] =
        [",", ",", ";", "\t", "\"", "\"", "\n", "\n", "\r", " ", "é", "name", "1", ".200", "Total", "\u{FEFF}"];
    struct OneFile(String);
    impl coupes::Resolver for OneFile {
        fn read(&self, _: &std::path::Path) -> std::io::Result<Vec<u8>> {
            Ok(self.0.clone().into_bytes())
        }
    }
    let (mut seed, mut loaded) = (1u64, 0);
    for round in 0..6000 {
        let mut sheet = String::new();
        for _ in 0..round % 24 {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            sheet += PIECES[(seed >> 60) as usize];
        }
        let table = [
            r#"deck "a.csv""#,
            r#"deck "a.txt""#,
            r#"deck "a.csv" columns [a, b, plan]"#,
            r#"deck "a.tsv" quotes false"#,
            r#"deck "a.csv" id name"#,
        ];
        match coupes::Loader::with_resolver(&OneFile(sheet.clone())).read("t", table[round % 5], coupes::Form::Text) {
            Ok(_) => loaded += 1,
            Err(error) => assert!(!error.diagnostics()[0].places.is_empty(), "{sheet:?}"),
        }
    }
    assert!(loaded > 500, "{loaded}");
}

#[test]
fn both_kinds_of_workbook_give_the_same_cards() {
    let wanted = json!([
        {"Name": "Épée", "cost": 1.125, "wild": true, "code": "007", "added": "2024-03-01", "plan": "say \"a\"\nsay \"b\""},
        {"Name": "Rope", "cost": 0.3, "wild": false, "code": "123", "added": null, "plan": null},
    ]);
    for name in ["cards.xlsx", "cards.ods"] {
        let workbook = std::fs::read(repository("tests/fixtures/sheets").join(name)).unwrap();
        for clauses in ["", "id name", r#"sheet "cards" header 3"#] {
            assert_eq!(cards(name, &workbook, clauses), wanted, "{name} {clauses}");
        }
        assert_eq!(cards(name, &workbook, r#"sheet "Old""#), json!([{"Name": "Map", "cost": 4}]));
        assert!(read(name, &workbook, r#"sheet "Crads""#).unwrap_err().to_string().contains("did you mean `Cards`?"));
        let error = read(name, &workbook, "quantity cost").unwrap_err();
        let place = &error.diagnostics()[0].places[0];
        assert_eq!((place.file.ends_with("[Cards]"), place.line, place.text()), (true, 4, "1.125"));
    }
}

fn archive(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        archive.start_file(*name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A workbook whose sheets `A` and `B` both have these rows.
fn xlsx(rows: &str) -> Vec<u8> {
    let relation = |kind: &str, target: &str| {
        let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        format!(r#"<Relationships><Relationship Id="r1" Type="{kinds}/{kind}" Target="{target}"/></Relationships>"#)
    };
    archive(&[
        ("_rels/.rels", &relation("officeDocument", "xl/workbook.xml")),
        (
            "xl/workbook.xml",
            r#"<workbook><sheets><sheet name="A" r:id="r1"/><sheet name="B" r:id="r1"/></sheets></workbook>"#,
        ),
        ("xl/_rels/workbook.xml.rels", &relation("worksheet", "worksheets/1.xml")),
        (
            "xl/worksheets/1.xml",
            &format!(r#"<worksheet><dimension ref="A1:XFD1048576"/><sheetData>{rows}</sheetData></worksheet>"#),
        ),
    ])
}

#[test]
fn an_unclear_workbook_is_refused_with_its_cause() {
    let with_cell =
        |cell: &str| xlsx(&format!(r#"<row><c t="inlineStr"><is><t>v</t></is></c></row><row>{cell}</row>"#));
    let plain = with_cell("<c><v>1</v></c>");
    assert_eq!(cards("a.xlsx", &plain, r#"sheet "B""#), json!([{"v": 1}]));
    for (workbook, clauses, cause) in [
        (plain, "", r#"add `sheet "A"` or `sheet "B"`"#),
        (with_cell("<c><f>1+1</f><v></v></c>"), r#"sheet "A""#, "saved without its value"),
        (with_cell(r#"<c r="XFD1048576"><v>1</v></c>"#), "", "limit of 10000000 cells"),
        (archive(&[("word/document.xml", "")]), "", ".docx"),
    ] {
        let error = read("a.xlsx", workbook, clauses).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn repeats_are_measured_before_they_are_written_out() {
    for (rows, columns, text) in [(1_000_000, 90, "a".to_owned()), (1_000, 1_000, "a".repeat(1_000))] {
        let content = format!(
            r#"<table:table table:name="A"><table:table-row table:number-rows-repeated="{rows}"><table:table-cell
            table:number-columns-repeated="{columns}" office:value-type="string"><text:p>{text}</text:p>
            </table:table-cell></table:table-row></table:table>"#
        );
        let entries = [("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), ("content.xml", &content)];
        assert_eq!(read("a.ods", archive(&entries), "").unwrap_err().code(), Code::Limit);
    }
    let names: Vec<String> = (0..4_000).map(|column| format!("c{column}")).collect();
    let sparse = format!("{}\n{}", names.join(","), "a\n".repeat(4_000));
    assert_eq!(read("a.csv", sparse, "").unwrap_err().code(), Code::Limit);
}
