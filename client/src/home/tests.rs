use super::*;

const KEY: PublicKey = PublicKey([1; 32]);

fn home() -> (tempfile::TempDir, Home, TableCode) {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::open(folder.path().join("home")).unwrap();
    (folder, home, "7Q2MX9KD4B".parse().unwrap())
}

#[test]
fn changes_made_at_once_are_all_kept() {
    let (_folder, home, table) = home();
    std::thread::scope(|scope| {
        for bot in 0..8 {
            let add = move |known: &mut KnownTable| {
                known.bots.insert(bot.to_string(), Credentials::fresh())
            };
            let home = &home;
            scope.spawn(move || home.update(&ServerUrl::default(), KEY, table, add).unwrap());
        }
    });
    assert_eq!(home.table(table).unwrap().unwrap().bots.len(), 8);
}

#[test]
fn the_first_key_stays_pinned_until_it_is_replaced_on_purpose() {
    let ((_folder, home, _), server, other) = (home(), ServerUrl::default(), PublicKey([2; 32]));
    home.check_key(&server, KEY).unwrap();
    assert!(matches!(home.check_key(&server, other), Err(Error::KeyChanged { pinned: KEY, .. })));
    home.pin(&server, other).unwrap();
    home.check_key(&server, other).unwrap();
}

#[test]
fn an_unanswered_creation_is_taken_up_again_but_not_while_it_is_in_hand() {
    let ((_folder, home, _), setup) = (home(), Setup::default());
    let first = home.begin_creation(KEY, &setup, None).unwrap();
    let second = home.begin_creation(KEY, &setup, None).unwrap();
    assert_ne!(first.id, second.id);
    home.end_creation(second).unwrap();
    let (id, credentials) = (first.id, first.credentials);
    drop(first);
    let again = home.begin_creation(KEY, &setup, None).unwrap();
    assert_eq!((again.id, again.credentials), (id, credentials));
}

#[test]
fn a_damaged_or_later_file_is_named_and_left_alone() {
    let (_folder, home, table) = home();
    let path = home.table_path(KEY, table);
    for (content, why) in [("{\"vers", "damaged"), ("{\"version\":2}", "later release")] {
        std::fs::write(&path, content).unwrap();
        let error = home.update(&ServerUrl::default(), KEY, table, |_| ()).unwrap_err().to_string();
        assert!(error.contains(why) && error.contains("7Q2MX9KD4B"), "{error}");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), content);
    }
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_a_home() {
    use std::os::unix::fs::PermissionsExt;

    let (_folder, home, table) = home();
    home.update(&ServerUrl::default(), KEY, table, |_| ()).unwrap();
    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(&home.folder), mode(&home.table_path(KEY, table))), (0o700, 0o600));
}
