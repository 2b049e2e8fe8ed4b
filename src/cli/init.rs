//! `coupes init`

use std::{
    fs::File,
    io::Write,
    path::{Path, PathBuf},
};

use coupes::{Code, Error, Form, Schema, printable};

use super::{
    fmt::Target,
    output::{Failure, print},
};

const STARTER: &str = include_str!("../../examples/starter.coupes");
const SCHEMA: &str = "table.schema.json";

/// Write a small commented table to start from; nothing is overwritten
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  coupes init\n  coupes init quiz.json")]
pub struct Arguments {
    /// The file to write; its extension gives the form [default: table.coupes]
    file: Option<PathBuf>,
    /// The form, when no file is named
    #[arg(long, conflicts_with = "file")]
    form: Option<Target>,
}

fn create(path: &Path, content: &str) -> Result<(), Failure> {
    let written = File::create_new(path)
        .and_then(|mut file| file.write_all(content.as_bytes()).inspect_err(|_| _ = std::fs::remove_file(path)));
    written.map_err(|error| Error::plain(Code::File, format!("cannot create {}: {error}", path.display())))?;
    print(&format!("wrote {}\n", printable(&path.display().to_string())))
}

impl Arguments {
    pub fn run(self) -> Result<(), Failure> {
        let path = self
            .file
            .unwrap_or_else(|| if self.form == Some(Target::Json) { "table.json" } else { "table.coupes" }.into());
        if Form::of(&path) == Form::Text {
            create(&path, STARTER)?;
        } else {
            create(
                &path,
                &coupes::format("starter", &format!("schema \"./{SCHEMA}\"\n{STARTER}"), Form::Text, Form::Json)?,
            )?;
            let schema = path.with_file_name(SCHEMA);
            if !schema.exists() {
                create(&schema, &Schema::Table.text())?;
            }
        }
        print(&format!("try: coupes run {} --reverse\n", printable(&path.display().to_string())))
    }
}
