//! What the tests share.

// Which helpers are used depends on the features that are on.
#![allow(dead_code)]

use std::{
    fs,
    path::{Path, PathBuf},
};

use coupes::{Form, Table};
use serde_json::Value;

/// A path inside the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A table as it stands, as a JSON value.
pub fn state(table: &Table) -> Value {
    serde_json::from_str(&table.to_json().unwrap()).unwrap()
}

/// What a table's source says, whatever its form, layout and comments.
#[track_caller]
pub fn meaning(source: &str, form: Form) -> Value {
    let text = coupes::format("source", source, form, Form::Text).unwrap_or_else(|error| panic!("{error}\n{source}"));
    let json = coupes::format("source", &text, Form::Text, Form::Json).unwrap();
    let mut scanner = jsonc_parser::Scanner::new(&json, &Default::default());
    let mut plain = String::new();
    while let Some(token) = scanner.scan().unwrap() {
        if !matches!(token, jsonc_parser::tokens::Token::CommentLine(_)) {
            plain.push_str(&json[scanner.token_start()..scanner.token_end()]);
        }
    }
    serde_json::from_str(&plain).unwrap()
}

/// Compares text with the snapshot of this name.
#[track_caller]
pub fn snapshot(name: &str, printed: String) {
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, printed);
    });
}

/// A temporary folder in which the command runs.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder that holds one file.
    pub fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, content);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}

#[cfg(feature = "cli")]
impl Folder {
    /// The command, set to run here without colour.
    pub fn command(&self) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_coupes"));
        command.current_dir(self.0.path()).env("NO_COLOR", "1").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &[&str], input: &str) -> Ran {
        let mut command = assert_cmd::Command::from_std(self.command());
        let output = command.args(arguments).write_stdin(input).output().unwrap();
        Ran {
            status: output.status.code().expect("the command was killed by a signal"),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

/// What a run of the command gave.
#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    /// Standard output of a run that must have succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out
    }

    /// Standard error of a run that must have exited with 1.
    #[track_caller]
    pub fn failure(self) -> String {
        assert_eq!(self.status, 1, "{}{}", self.out, self.err);
        self.err
    }

    /// Standard output, as JSON, of a run that must have succeeded.
    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.success()).unwrap()
    }
}
