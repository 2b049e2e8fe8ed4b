//! Pages: what they record and, in the ignored tests, what a browser makes of them.

use std::process::Command;

use coupes::{Error, HouseItem, Run, Table};
use serde_json::{Value, json};

use crate::support::{Folder, repository};

const DATA_STARTS: &str = r#"<script type="application/json" id="data">"#;

/// Every way to change the house and a hand: nested, empty and repeated tricks, moves, copies and `again`.
const TRICKS: &str = r#"
    card a (name: A)  card b (name: B)  card c (name: C)
    card inner (name: Inner) { house tricks plum; house tricks bare }
    card outer (name: Outer) { house tricks mustard }
    card copy (name: Copy) { green tricks plum; move 1 from heap to green; green tricks mustard }
    card take (name: Take) { shuffle heap; turn top(heap) face down; move 1 from heap to bottom of green }
    card repeat (name: Repeat) { round = round + 1; if round < 3 { again outer } }
    card drain (name: Drain) { green tricks plum by move; house tricks mustard by move }
    player plum holds a, b  player mustard holds c, inner  player bare holds nothing  player green holds c
    piles heap  pile heap holds a, b, c, a, b, c, a
    var round = 0
    house a, outer, copy, take, repeat, drain, b
"#;

const MARKUP: &str = "</script><img src=x onerror=alert(1)>";

fn markup_table() -> String {
    json!({
        "title": format!("</title>{MARKUP}&amp;"),
        "description": "<!--<script>",
        "cards": { "bad": { "name": MARKUP, "colour": MARKUP, "plan": format!("say {MARKUP:?}") } },
        "house": ["bad"],
        "players": { MARKUP: ["bad"] },
    })
    .to_string()
}

fn view(folder: &Folder, arguments: &[&str]) -> String {
    folder.run(&[&["view", "--out", "run.html"], arguments].concat()).success();
    folder.read("run.html")
}

fn data(page: &str) -> Value {
    serde_json::from_str(page.split_once(DATA_STARTS).unwrap().1.split_once("</script>").unwrap().0).unwrap()
}

fn number(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

fn piles(bands: &Value) -> Vec<&Value> {
    match bands {
        Value::Object(pile) if pile.contains_key("list") => vec![bands],
        Value::Object(band) => band.values().flat_map(piles).collect(),
        Value::Array(items) => items.iter().flat_map(piles).collect(),
        _ => Vec::new(),
    }
}

/// Replays a page's edits beside the same run of the table, and compares all that is drawn after each step.
fn assert_replays(data: &Value, mut table: Table, run: &Run) {
    let (piles, mut frames) = (piles(&data["bands"]), data["frames"].as_array().unwrap().iter());
    assert!(!piles.is_empty());
    let mut lists = vec![Vec::new(); piles.len() + 2];
    let spell = |&item: &usize| match item {
        0..4 => ["?", "[", "]"][item].to_owned(),
        _ => format!("{} {}", data["cards"][item / 4 - 1]["label"].as_str().unwrap(), item % 4),
    };
    let mut compare = |table: &mut Table| {
        let frame = frames.next().unwrap();
        for edit in frame["edits"].as_array().into_iter().flatten() {
            let (at, items) = (number(&edit[1]), edit[3].as_array().unwrap().iter().map(number));
            lists[number(&edit[0])].splice(at..at + number(&edit[2]), items);
        }
        let house = table.house().map(|item| match item {
            HouseItem::Card(card) | HouseItem::Current(card) => format!("{} 0", card.label()),
            HouseItem::Open => "[".into(),
            HouseItem::Close => "]".into(),
        });
        assert_eq!(Vec::from_iter(lists[0].iter().map(spell)), Vec::from_iter(house), "{frame}");
        let current = table.house().take_while(|item| !matches!(item, HouseItem::Current(_))).count();
        assert_eq!(number(&frame["at"]), current);
        let values = table.scores().into_iter().chain(table.variables()).map(|(_, value)| value);
        let recorded = lists[1].iter().map(|&line| data["lines"][line][1].as_str().unwrap());
        assert_eq!(Vec::from_iter(recorded), Vec::from_iter(values), "{frame}");
        for pile in &piles {
            let cards = table.zone(pile["name"].as_str().unwrap()).unwrap().cards();
            let look = |card: coupes::Card<'_>, down: bool| if card.is_remembered() { 2 } else { u8::from(down) };
            let cards = cards
                .map(|(card, down)| card.map_or("?".into(), |card| format!("{} {}", card.label(), look(card, down))));
            let recorded = lists[number(&pile["list"])].iter().map(spell);
            assert_eq!(Vec::from_iter(recorded), Vec::from_iter(cards), "{pile} after {frame}");
        }
        Ok::<_, Error>(())
    };
    compare(&mut table).unwrap();
    run.perform(&mut table, &mut compare).unwrap();
    assert_eq!(frames.len(), 0);
}

#[test]
fn a_page_replays_every_kind_of_change_in_both_directions() {
    let page = view(&Folder::with("t.coupes", TRICKS), &["t.coupes", "--reverse"]);
    assert_replays(&data(&page), Table::from_text(TRICKS).unwrap(), &Run { reverse: true, ..Run::default() });
}

#[test]
fn a_page_replays_every_bundled_game_forward_and_back_from_a_saved_table() {
    let folder = Folder::new();
    for game in coupes::games() {
        let forward = [game.name, "--random", "--steps", "80"];
        folder.run(&[&["run", "--out", "saved.json"], &forward[..]].concat()).success();
        for viewer in [None, Some("p1")] {
            let seat = viewer.map_or(Vec::new(), |viewer| vec!["--as", viewer]);
            let seen = |table: Result<Table, Error>| {
                let mut table = table.unwrap();
                table.view_as(viewer).unwrap();
                table
            };
            let page = view(&folder, &[&forward[..], &seat].concat());
            let run = Run { random: true, steps: Some(80), ..Run::default() };
            assert_replays(&data(&page), seen(Table::open(game.name)), &run);
            let page = view(&folder, &[&["saved.json", "--reverse"], &seat[..]].concat());
            let run = Run { reverse: true, ..Run::default() };
            assert_replays(&data(&page), seen(Table::open(folder.path("saved.json"))), &run);
        }
    }
}

#[test]
fn deals_that_differ_only_in_hidden_cards_give_the_same_file() {
    let table = r#"
        deck { name: ant, bee, cat, dog, eel, fox, gnu } into stock
        players me, you
        hands sorted seen by owner
        piles stock seen by nobody, open, kitty
        card deal { shuffle stock; move 1 from stock to me; move 3 from stock to you; move 1 from stock to kitty face down }
        card peek { if top(stock).name == gnu { seen = top(stock) } else { seen = top(stock) } }
        card show { option show(card in you) by you { move card to open } }
        card hide { option hide(card in you) by you { move card to kitty face down } }
        card last { option keep(card in you) by you }
        var seen
        house deal, peek, show, hide, last
    "#;
    let folder = Folder::with("t.coupes", table);
    let page = |deal: &str, moves: &str, seat: &[&str]| {
        view(&folder, &[&["t.coupes", "--deal", deal, "--moves", moves], seat].concat())
    };
    let deals =
        [("ant dog bee cat eel gnu fox", "show dog; hide bee"), ("ant dog fox eel gnu cat bee", "show dog; hide fox")];
    let [one, other] = deals.map(|(deal, moves)| page(deal, moves, &["--as", "me"]));
    assert_eq!(data(&one), data(&other));
    assert!(one == other && one.contains("\"dog\"") && !one.contains("eel"));
    let [one, other] = deals.map(|(deal, moves)| page(deal, moves, &[]));
    assert_ne!(data(&one), data(&other));
}

#[test]
fn a_users_text_never_becomes_markup() {
    let page = view(&Folder::with("t.json", markup_table()), &["t.json"]);
    assert!(!page.contains("<img") && !page.contains("<!--"));
    assert_eq!((page.matches("</script>").count(), page.matches("</title>").count()), (2, 1));
    assert_eq!(data(&page)["cards"][0]["label"], MARKUP);
}

#[test]
fn ten_thousand_steps_with_a_trick_in_each_stay_small() {
    let cards = (0..10_000).map(|number| format!("c{number}"));
    let plan = "house tricks plum when this.number != previous.number";
    let table = json!({
        "cards": Value::from_iter(cards.clone().zip(0..).map(|(id, number)| (id, json!({ "number": number, "plan": plan })))),
        "house": Vec::from_iter(cards),
        "players": { "plum": [] },
    });
    let page = view(&Folder::with("t.json", table.to_string()), &["t.json"]);
    assert_eq!(data(&page)["frames"].as_array().unwrap().len(), 10_001);
    assert!(page.len() < 5_000_000, "{} bytes", page.len());
}

#[test]
fn a_run_that_fails_or_never_ends_writes_no_page() {
    let folder = Folder::with("t.coupes", "card loop { again }  house loop");
    assert!(folder.run(&["view", "t.coupes", "--out", "run.html"]).failure().contains("--steps"));
    assert!(folder.run(&["view", "hearts", "--moves", "play XX", "--out", "run.html"]).failure().contains("XX"));
    assert!(!folder.path("run.html").exists());
}

#[test]
fn a_page_is_not_written_over_a_table() {
    let folder = Folder::with("t.coupes", TRICKS);
    assert_eq!(folder.run(&["view", "t.coupes", "--out", "t.coupes"]).status, 1);
    assert_eq!(folder.read("t.coupes"), TRICKS);
}

/// The page of 200 throws of a die that scores its face, and the figures printed beside it.
fn charts() -> (String, Value) {
    let table = "deck { number: 1..6 } into die  piles die  players ann
                 card throw { shuffle die; score top(die).number; if top(die).number > 4 { win } }  house throw";
    let folder = Folder::with("t.coupes", table);
    let printed = folder.run(&["simulate", "t.coupes", "--games", "200", "--json", "--html", "charts.html"]).json();
    (folder.read("charts.html"), printed)
}

#[test]
fn charts_hold_the_figures_that_simulate_prints() {
    let (page, printed) = charts();
    let data = data(&page);
    assert_eq!((&data["wins"][0][1], &data["scores"][0]["mean"]), (&printed["wins"]["ann"], &printed["scores"]["ann"]));
    let counts = Vec::from_iter(data["scores"][0]["bars"].as_array().unwrap().iter().map(|bar| number(&bar[1])));
    assert_eq!((counts.len(), counts.iter().sum()), (6, 200));
}

/// Opens a page in headless Chromium, and gives the value of `script`, the body of a function, there.
fn in_browser(page: &str, script: &str) -> Value {
    let driver = format!(
        "<script>
        const all = (selector) => [...document.querySelectorAll(selector)];
        const text = (selector) => document.querySelector(selector).textContent;
        const press = (key) => document.body.dispatchEvent(new KeyboardEvent('keydown', {{ key, bubbles: true }}));
        const slide = (value) => Object.assign(all('#slider')[0], {{ value }}).dispatchEvent(new Event('input'));
        let result;
        try {{ result = (() => {{ {script} }})(); }} catch (error) {{ result = String(error); }}
        document.body.textContent = 'RESULT' + JSON.stringify(result).replace(/[<>&]/g, (sign) => '\\\\u00' + sign.charCodeAt(0).toString(16));
        </script>"
    );
    let folder = Folder::with("driven.html", [page, &driver].concat());
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    let output = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()))
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"])
        .args(["--disable-component-update", "--disable-sync", "--dump-dom"])
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", folder.path("profile").display()))
        .arg(format!("file://{}", folder.path("driven.html").display()))
        .output()
        .expect("chromium must be on the PATH, or named by CHROMIUM");
    let dom = String::from_utf8_lossy(&output.stdout);
    let (_, result) = dom.split_once("<body>RESULT").unwrap_or_else(|| panic!("the page did not run: {output:?}"));
    serde_json::from_str(result.split_once("</body>").unwrap().0).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn the_sample_table_shows_its_trick_and_why_and_takes_it_back() {
    let page = view(&Folder::new(), &[repository("examples/table.json").to_str().unwrap()]);
    let script = "
        const spell = (node) => node.matches('.trick') ? [...node.children].map(spell) : node.title;
        const look = () => [all('#house > *').map(spell), all('.current')[0].title];
        const opening = look();
        press('ArrowRight'); press('ArrowRight');
        const [tricked, why] = [look(), text('.yes')];
        press('ArrowLeft'); press('ArrowLeft'); press('ArrowLeft');
        return { opening, tricked, why, back: look() };";
    let seen = in_browser(&page, script);
    assert_eq!(seen["opening"], json!([["J♣", "7♣", "Q♥", "3♠", "The Hermit"], "J♣"]), "{seen}");
    assert_eq!(seen["tricked"], json!([["J♣", "7♣", ["A♦", "10♥", "Page of Cups"], "Q♥", "3♠", "The Hermit"], "A♦"]));
    assert!(seen["why"].as_str().unwrap().starts_with("this.suit == previous.suit"), "{seen}");
    assert_eq!(seen["back"], seen["opening"]);
}

#[test]
#[ignore = "needs Chromium"]
fn each_step_looks_the_same_going_forward_going_back_and_sliding() {
    let script = "
        const look = () => ['#house', '#bands', 'aside'].map((part) => all(part)[0].innerHTML).join();
        const forward = [look()];
        while (!all('#forward')[0].disabled) { press('ArrowRight'); forward.push(look()); }
        const positions = [...forward.keys()];
        const back = positions.toReversed().filter((at) => [look() === forward[at], press('ArrowLeft')][0]);
        const slid = positions.map((at) => (at * 7) % forward.length).filter((at) => (slide(at), look() === forward[at]));
        return [new Set(forward).size, back.length, slid.length];";
    let folder = Folder::with("t.coupes", TRICKS);
    for arguments in [&["t.coupes", "--reverse"][..], &["hearts", "--random", "--as", "p1"]] {
        let page = view(&folder, arguments);
        let frames = data(&page)["frames"].as_array().unwrap().len();
        assert_eq!(in_browser(&page, script), json!([frames, frames, frames]));
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_shows_markup_as_text() {
    let page = view(&Folder::with("t.json", markup_table()), &["t.json"]);
    let script = "press('End'); return [all('img').length, text('h1'), text('#house .card'), text('.said')];";
    assert_eq!(in_browser(&page, script), json!([0, format!("</title>{MARKUP}&amp;"), MARKUP, format!("“{MARKUP}”")]));
}

#[test]
#[ignore = "needs Chromium"]
fn a_charts_bars_are_as_tall_as_their_counts() {
    let (page, _) = charts();
    let script = "
        const heights = all('figure:first-child .bar').slice(0, 6).map((bar) => bar.getBoundingClientRect().height);
        const total = heights.reduce((sum, height) => sum + height);
        return heights.map((height, index) => [String(index + 1), Math.round((200 * height) / total)]);";
    assert_eq!(in_browser(&page, script), data(&page)["scores"][0]["bars"]);
}
