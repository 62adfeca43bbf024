//! Imports run one way between each crate's top modules.

use std::path::Path;

/// Each part may import only those after it. A name after `=` is a re-export of that part's.
const ORDERS: [(&str, &str); 4] = [
    (
        "protocol",
        "testing sim=sandbox=simulate witness audit wire transcript present=view=story=summary=room_view=rolls=Line \
         room stock table=replica game dice record=codec text limits",
    ),
    (
        "server",
        "simulation cli server admin net hub cluster tables rooms services notices store socket config \
         limits clock metrics random cryptography locks",
    ),
    ("client", "cli tui ui session story connection home error address credentials random"),
    (
        "client/bridge",
        "cli config discord showdown desk table wording rematch room context store keys chat secret",
    ),
];

/// The code under `path`, without its tests and comments.
fn source(path: &Path) -> String {
    if path.file_stem().unwrap() == "tests" {
        return String::new();
    }
    match std::fs::read_dir(path) {
        Ok(folder) => folder.map(|file| source(&file.unwrap().path())).collect(),
        Err(_) if path.extension().unwrap() != "rs" => String::new(),
        Err(_) => {
            let text = std::fs::read_to_string(path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            code.lines().filter(|line| !line.trim_start().starts_with("//")).collect()
        }
    }
}

fn first_word(path: &str) -> &str {
    path.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
}

#[test]
fn imports_run_one_way() {
    let mut wrong = Vec::new();
    for (name, order) in ORDERS {
        let parts: Vec<&str> = order.split_whitespace().collect();
        let place = |word: &str| parts.iter().position(|part| part.split('=').any(|it| it == word));
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name).join("src");
        // A type that the crate's root re-exports belongs to the part that it comes from.
        let root = source(&folder.join("lib.rs"));
        let home = |word: &str| {
            let exports =
                root.split("pub use ").skip(1).map(|rest| rest.split(';').next().unwrap());
            let names =
                |export: &&str| export.split([':', '{', ',']).any(|it| first_word(it) == word);
            place(word).or_else(|| place(first_word(exports.into_iter().find(names)?)))
        };
        for path in std::fs::read_dir(&folder).unwrap().map(|file| file.unwrap().path()) {
            let part = path.file_stem().unwrap().to_str().unwrap();
            if matches!(part, "lib" | "main") {
                continue;
            }
            let own = place(part).unwrap_or_else(|| panic!("{name}'s {part} has no place"));
            for rest in source(&path).split("crate::").skip(1) {
                let list = rest.strip_prefix('{').map(|list| list.split('}').next().unwrap());
                let words = list.map_or(vec![rest], |list| list.split(',').collect());
                let upward = words.into_iter().map(first_word).filter(|word| !word.is_empty());
                let upward = upward.filter(|word| home(word).is_none_or(|theirs| theirs < own));
                wrong.extend(upward.map(|word| format!("{name}: {part} imports {word}")));
            }
        }
    }
    wrong.dedup();
    assert_eq!(wrong, [""; 0]);
}
