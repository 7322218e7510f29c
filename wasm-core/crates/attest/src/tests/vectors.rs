use serde_json::Value;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../vectors/attest.json");

#[test]
fn the_frozen_vectors_hold() {
    let answers: Value = crate::known_answers().unwrap().into_iter().collect();
    if std::env::var_os("BLINDTAB_WRITE_VECTORS").is_some() {
        std::fs::write(PATH, format!("{answers:#}\n")).unwrap();
    }
    let frozen = std::fs::read_to_string(PATH).unwrap();
    assert_eq!(answers, serde_json::from_str::<Value>(&frozen).unwrap());
}
