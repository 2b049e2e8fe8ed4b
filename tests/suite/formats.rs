//! Tables saved in each format, which every later release must load, continue and reverse. Each folder
//! has a table at its opening, in mid-play and at its end. These files are never rewritten.

use std::fs;

use coupes::{Run, Table};
use serde_json::Value;

use crate::support::{repository, state};

#[test]
fn format_1_loads_continues_and_reverses() {
    load_continue_and_reverse("format-1", 12);
}

#[test]
fn format_2_loads_continues_and_reverses() {
    load_continue_and_reverse("format-2", 10);
}

fn load_continue_and_reverse(format: &str, count: usize) {
    let entries = fs::read_dir(repository("tests/fixtures").join(format)).unwrap();
    let folders: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    assert_eq!(folders.len(), count);
    for folder in folders {
        let saved = |name: &str| -> Value { serde_json::from_slice(&fs::read(folder.join(name)).unwrap()).unwrap() };
        let after = |name: &str, run: Run| {
            let mut table = Table::open(folder.join(name)).unwrap();
            run.perform(&mut table, |_| Ok::<_, coupes::Error>(())).unwrap();
            state(&table)
        };
        let moves = coupes::split_moves(&fs::read_to_string(folder.join("moves.txt")).unwrap_or_default());
        for middle in ["middle.json", "middle.coupes"] {
            assert_eq!(after(middle, Run { steps: Some(0), ..Run::default() }), saved("middle.json"), "{folder:?}");
            assert_eq!(after(middle, Run { moves: moves.clone(), ..Run::default() }), saved("end.json"), "{folder:?}");
        }
        for later in ["middle.json", "middle.coupes", "end.json"] {
            assert_eq!(after(later, Run { reverse: true, ..Run::default() }), saved("opening.json"), "{folder:?}");
        }
    }
}
