//! A seat is shown, and its bot goes by, no more than it could have seen; and its bot's worlds take in the truth.
//!
//! What a seat could have seen is worked out here from saved tables alone.

use std::collections::HashSet;

use coupes::{Detail, Dice, Effect, Progress, Style, Table};
use serde_json::{Value, json};

use crate::{
    generate::{Random, secretive_game, seeds},
    support::state,
};

/// A saved table, and whose eyes are on it.
struct Eyes<'a> {
    table: Value,
    seat: &'a str,
}

impl Eyes<'_> {
    fn declaration(&self, zone: &str) -> &Value {
        if self.table["players"].get(zone).is_some() {
            &self.table["hands"]
        } else {
            &self.table["zones"][zone.split('[').next().unwrap()]
        }
    }

    fn is_among(&self, viewers: &Value, zone: &str, player: &str) -> bool {
        let owner = zone.trim_end_matches(']').rsplit('[').next().unwrap();
        let mut teams = self.table["teams"].as_object().into_iter().flat_map(|teams| teams.values());
        let is_mate =
            teams.any(|team| [owner, player].iter().all(|name| team.as_array().unwrap().contains(&json!(name))));
        match viewers.as_str() {
            Some("nobody") => false,
            Some("owner") => owner == player,
            Some("others") => owner != player,
            Some("team") => owner == player || is_mate,
            _ => true,
        }
    }

    fn sees_into(&self, zone: &str, player: &str) -> bool {
        self.is_among(&self.declaration(zone)["seenBy"], zone, player)
    }

    /// Each card's pile, position and id, and whether it is face down.
    fn cards(&self) -> Vec<(&str, usize, &Value, bool)> {
        let zones = ["players", "piles"].into_iter().filter_map(|key| self.table[key].as_object()).flatten();
        let laid = zones.flat_map(|(zone, cards)| {
            cards.as_array().unwrap().iter().enumerate().map(move |(at, card)| (zone.as_str(), at, card))
        });
        let is_down = |zone: &str, at: usize| {
            self.table["faceDown"][zone].as_array().is_some_and(|down| down.contains(&json!(at)))
        };
        laid.map(|(zone, at, card)| (zone, at, card, is_down(zone, at))).collect()
    }

    /// The position, with what is hidden left out.
    fn sight(&self) -> Value {
        let seen = |&(zone, at, card, is_down): &(&str, usize, &Value, bool)| match !is_down
            && self.sees_into(zone, self.seat)
        {
            true => json!([zone, at, card, self.table["counters"]["mark"][zone].get(at).unwrap_or(&json!(0))]),
            false => json!([zone, at, is_down]),
        };
        let mut values = Vec::new();
        for (name, value) in self.table["variables"].as_object().into_iter().flatten() {
            let viewers = &self.table["seenBy"][name];
            let counters = self.table["counters"][name].as_object().into_iter().flatten().filter(|_| name != "mark");
            values.extend(
                counters.filter(|(zone, _)| self.is_among(viewers, zone, self.seat)).map(|(_, value)| value.clone()),
            );
            // A variable that holds a card shows it wherever the seat could have followed it.
            values.extend((viewers != "nobody").then(|| value.clone()));
        }
        json!([
            self.cards().iter().map(seen).collect::<Vec<_>>(),
            values,
            self.table["scores"],
            self.table["outcome"],
            self.table["current"]
        ])
    }
}

/// All that a seat could have made of a step, and perhaps more.
fn observation(before: &Table, after: &Table, seat: &str) -> Value {
    let ([earlier, later], step) =
        ([before, after].map(|table| Eyes { table: state(table), seat }), after.last_step().unwrap());
    let mover = step.player.as_deref().unwrap_or_default();
    let is_down =
        |card: &Value| [&earlier, &later].iter().any(|eyes| eyes.cards().iter().any(|laid| laid.2 == card && laid.3));
    let is_held =
        |zone: &str| step.played.is_some() && earlier.sees_into(zone, mover) && !earlier.sees_into(zone, seat);
    let (entry, mut changes, mut taken) = (
        later.table["history"].as_array().and_then(|all| all.last()).cloned().unwrap_or_default(),
        Vec::new(),
        Vec::new(),
    );
    let words: Vec<&str> = step.played.iter().flat_map(|played| played.split(' ')).collect();
    for change in entry["changes"].as_array().into_iter().flatten().filter(|change| change["kind"] == "move") {
        let ([from, to], cards) =
            (["from", "to"].map(|key| change[key].as_str().unwrap_or_default()), change["cards"].as_array().unwrap());
        let is_seen = [from, to].iter().any(|zone| earlier.sees_into(zone, seat));
        // A bid is a number, which may also be an id.
        let is_chosen = is_held(from) && words[0] != "bid" && words.contains(&cards[0].as_str().unwrap());
        taken.extend(is_chosen.then(|| cards[0].clone()));
        let at = (!is_chosen && earlier.declaration(from)["sorted"] != true).then(|| &change["at"]);
        // A card that is face down at either end of the step may have been seen only if something turned it.
        let was_turned = entry["changes"].as_array().unwrap().iter().any(|change| change["kind"] == "flip");
        let faces: Vec<_> =
            cards.iter().map(|card| (is_seen && (was_turned || !is_down(card))).then_some(card)).collect();
        changes.push(json!([from, to, at, faces]));
    }
    let is_secret = mover != seat && ["give", "choose-one"].iter().any(|name| words.first() == Some(name));
    let word = |word: &&str| match earlier
        .cards()
        .iter()
        .filter(|laid| laid.2 == word.split('@').next().unwrap())
        .collect::<Vec<_>>()
    {
        _ if taken.contains(&json!(word)) => json!("?"),
        copies => json!([
            word,
            copies.iter().filter(|laid| !is_held(laid.0)).map(|laid| (laid.0, laid.1)).collect::<Vec<_>>()
        ]),
    };
    let heard = step.effects.iter().filter(|effect| match effect {
        Effect::Whisper { to, .. } | Effect::Show { to: Some(to), .. } => to.iter().any(|hearer| hearer == seat),
        Effect::Say { .. } | Effect::Show { .. } | Effect::Shuffle { .. } | Effect::Reveal { .. } => true,
        _ => false,
    });
    json!([
        mover,
        (!is_secret).then(|| words.iter().map(word).collect::<Vec<_>>()),
        changes,
        heard.map(Effect::to_string).collect::<Vec<_>>(),
        later.sight()
    ])
}

/// Everything that a seat is given at a position, and its bot's move.
fn outputs(table: &Table, seat: &str) -> String {
    let mut seen = table.clone();
    let trace = coupes::trace(seen.last_step().map(std::slice::from_ref).unwrap_or_default(), Style::default());
    let decision = seen.decision().unwrap();
    let is_own = decision.as_ref().is_some_and(|decision| decision.player.as_deref() == Some(seat));
    let bot = is_own.then(|| seen.bot_move(12, &mut Dice::of(&seen)).unwrap());
    // Whether another player's move is legal is for that player to know.
    let refusals =
        ["steal 1", "play 2", "bid 9"].map(|text| seen.clone().play(text).err().filter(|_| is_own || text == "bid 9"));
    let refusal = refusals.map(|error| error.map(|error| format!("{:?}", error.diagnostics())));
    let shown = format!(
        "{trace}{}{}{bot:?}{refusal:?}",
        coupes::picture(&seen, decision.as_ref(), Style::default()),
        seen.to_json().unwrap()
    );
    seen.step_back().unwrap();
    shown + &coupes::trace(seen.last_step().map(std::slice::from_ref).unwrap_or_default(), Style::default())
}

/// The tables that one step can lead to, in a random order, each with its move.
fn successors(table: &Table, random: &mut Random) -> impl Iterator<Item = (Table, Option<String>)> + use<> {
    let mut table = table.clone();
    let mut moves: Vec<_> = table
        .decision()
        .unwrap()
        .map_or(vec![None], |decision| decision.moves.iter().map(|legal| Some(legal.to_string())).collect());
    (1..moves.len()).for_each(|last| moves.swap(last, random.below(last + 1)));
    moves.into_iter().filter_map(move |played| {
        let mut next = table.clone();
        take(&mut next, played.as_deref()).then_some((next, played))
    })
}

fn take(table: &mut Table, played: Option<&str>) -> bool {
    match played {
        Some(text) => coupes::Run { moves: vec![text.to_owned()], steps: Some(0), ..Default::default() }
            .perform(table, |_| Ok::<_, coupes::Error>(()))
            .is_ok(),
        None => table.step() == Ok(Progress::Stepped),
    }
}

/// Plays two deals side by side for as long as the seat could not tell them apart, and says for how many steps they
/// differed all the same.
fn compare_deals(opening: &Table, random: &mut Random, most_steps: usize) -> usize {
    let seat = random.pick(&opening.players().collect::<Vec<_>>());
    let deal = opening.find_deal(None, &coupes::Pulse::new()).unwrap().deal;
    let mut cards: Vec<&str> = deal.split(' ').collect();
    let [one, other] = [(); 2].map(|()| random.below(cards.len()));
    cards.swap(one, other);
    let mut whole = [deal.clone(), cards.join(" ")].map(|deal| {
        let mut table = opening.clone();
        table.set_deal(&deal).unwrap();
        table.watch(Detail::Effects);
        table
    });
    let mut seen = whole.clone().map(|mut table| {
        table.view_as(Some(seat)).unwrap();
        table.watch(Detail::Reasons);
        table
    });
    let mut differing = 0;
    for _ in 0..most_steps {
        let Some(first) = successors(&whole[0], random).next() else { break };
        let wanted = observation(&whole[0], &first.0, seat);
        let Some(second) =
            successors(&whole[1], random).take(16).find(|(next, _)| observation(&whole[1], next, seat) == wanted)
        else {
            break;
        };
        for (table, played) in seen.iter_mut().zip([&first.1, &second.1]) {
            assert!(take(table, played.as_deref()));
        }
        whole = [first.0, second.0];
        // Whose turn it is, and one's own moves, are public by the rules.
        let [ours, theirs] = seen
            .clone()
            .map(|mut table| table.decision().unwrap().map(|decision| (decision.player, decision.moves.len())));
        if ours != theirs {
            break;
        }
        let story = || {
            format!(
                "as {seat}: {}\n{:?}\n{}",
                cards.join(" "),
                whole[1].moves_played().collect::<Vec<_>>(),
                whole[0].to_form(coupes::Form::Text).unwrap()
            )
        };
        let [ours, theirs] = [0, 1].map(|side| outputs(&seen[side], seat));
        let differences: Vec<_> = ours.lines().zip(theirs.lines()).filter(|(ours, theirs)| ours != theirs).collect();
        assert!(ours == theirs, "{differences:#?}\n{}", story());
        differing += usize::from(truth(&whole[0]) != truth(&whole[1]));
    }
    differing
}

/// Where every card lies, and every value.
fn truth(table: &Table) -> Value {
    let table = state(table);
    json!(["players", "piles", "faceDown", "variables", "counters", "scores"].map(|key| &table[key]))
}

fn games_that_shuffle() -> impl Iterator<Item = Table> {
    let hides = |table: &Table| {
        table.to_json().unwrap().contains("seenBy") && table.find_deal(None, &coupes::Pulse::new()).is_ok()
    };
    coupes::games().iter().map(|game| Table::open(game.name).unwrap()).filter(hides)
}

#[test]
fn what_a_seat_could_not_have_seen_changes_nothing_for_it_in_generated_games() {
    let mut differing = 0;
    for seed in seeds(150) {
        let mut random = Random::new(seed);
        let mut table = Table::from_text(&secretive_game(&mut random, 10)).unwrap();
        table.set_seed(seed).unwrap();
        differing += compare_deals(&table, &mut random, 14);
    }
    assert!(differing > 300, "only {differing} steps had anything to give away");
}

#[test]
fn what_a_seat_could_not_have_seen_changes_nothing_for_it_in_bundled_games() {
    let mut differing = 0;
    for mut table in games_that_shuffle() {
        for seed in seeds(3) {
            table.set_seed(seed).unwrap();
            differing += compare_deals(&table, &mut Random::new(seed), 12);
        }
    }
    assert!(differing > 100, "only {differing} steps had anything to give away");
}

/// Plays some moves at random, and stops at a decision if there is one.
fn after_random_moves(mut table: Table, moves: usize) -> Option<Table> {
    let mut dice = Dice::of(&table);
    for _ in 0..moves {
        table.advance().unwrap();
        table.play_random(&mut dice).unwrap();
    }
    (table.advance().unwrap() == Progress::Decision).then_some(table)
}

fn lying(table: &Table) -> Vec<(String, Vec<u32>)> {
    table
        .zones()
        .map(|zone| (zone.name().to_owned(), zone.cards().map(|(card, _)| card.unwrap().key()).collect()))
        .collect()
}

#[test]
fn the_true_position_is_among_the_worlds_of_generated_games() {
    for seed in seeds(120) {
        let mut random = Random::new(seed);
        let source = secretive_game(&mut random, 4);
        let mut table = Table::from_text(&source).unwrap();
        table.set_seed(seed).unwrap();
        let Some(table) = after_random_moves(table, random.below(8)) else { continue };
        let (mut dice, cards, whole) = (Dice::of(&table), lying(&table), truth(&table));
        let mut worlds = (0..60).flat_map(|_| table.worlds(50, &mut dice).unwrap());
        assert!(
            worlds.any(|world| lying(&world) == cards && truth(&world) == whole),
            "seed {seed}\n{}",
            table.to_form(coupes::Form::Text).unwrap()
        );
    }
}

#[test]
fn the_worlds_of_bundled_games_look_right_and_may_have_each_card_where_it_is() {
    for (mut table, seed) in games_that_shuffle().flat_map(|table| seeds(2).map(move |seed| (table.clone(), seed))) {
        table.set_seed(seed).unwrap();
        let Some(mut table) = after_random_moves(table, 3 + 9 * (seed as usize % 4)) else { continue };
        let seat = table.decision().unwrap().unwrap().player.unwrap();
        let (mut dice, title) = (Dice::of(&table), table.title().unwrap());
        let sight = |table: &Table| Eyes { table: state(table), seat: &seat }.sight();
        assert!(
            table.worlds(5, &mut dice).unwrap().iter().all(|world| sight(world) == sight(&table)),
            "{title}, seed {seed}"
        );
        let places = |table: &Table| {
            lying(table).into_iter().flat_map(|(zone, cards)| cards.into_iter().map(move |card| (zone.clone(), card)))
        };
        let mut unguessed: HashSet<_> = places(&table).collect();
        let mut worlds = (0..100).flat_map(|_| table.worlds(50, &mut dice).unwrap());
        while !unguessed.is_empty()
            && let Some(world) = worlds.next()
        {
            places(&world).for_each(|place| _ = unguessed.remove(&place));
        }
        assert!(unguessed.is_empty(), "{title}, seed {seed}: {unguessed:?}");
    }
}

#[test]
fn a_player_who_did_not_follow_suit_holds_none_of_it_in_any_world() {
    let mut voids_seen = 0;
    for (game, moves, seed) in [("hearts", 34), ("oh-hell", 22)]
        .into_iter()
        .flat_map(|(game, moves)| seeds(6).map(move |seed| (game, moves, seed)))
    {
        let mut table = Table::open(game).unwrap();
        table.set_seed(seed).unwrap();
        let table = after_random_moves(table, moves).unwrap();
        let (mut again, mut voids) = (Table::open(game).unwrap(), Vec::new());
        let suit = |id: &str| id.chars().last().unwrap();
        again.set_seed(seed).unwrap();
        for played in table.moves_played() {
            again.advance().unwrap();
            let led = again.zone("trick").unwrap().cards().next().map(|(card, _)| suit(card.unwrap().id().unwrap()));
            let player = again.decision().unwrap().unwrap().player.unwrap();
            voids.extend(led.filter(|&led| led != suit(played)).map(|led| (player, led)));
            again.play(played).unwrap();
        }
        let worlds = table.worlds(40, &mut Dice::of(&table)).unwrap();
        assert_eq!(worlds.len(), 40);
        for ((player, void), world) in voids.iter().flat_map(|void| worlds.iter().map(move |world| (void, world))) {
            assert!(
                world.zone(player).unwrap().cards().all(|(card, _)| suit(card.unwrap().id().unwrap()) != *void),
                "{game}, seed {seed}"
            );
        }
        voids_seen += voids.len();
    }
    assert!(voids_seen > 15);
}
