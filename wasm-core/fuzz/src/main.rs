//! libFuzzer on the target of `blindtab-hostile` that `BLINDTAB_TARGET` names, as `SYSTEM/NAME`.
//! With `BLINDTAB_CORPUS` instead, it writes each target's good input under that folder, and exits.
#![cfg_attr(feature = "engine", no_main)]

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs, process};

use blindtab_hostile::{SYSTEMS, Target};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let wanted = env::var("BLINDTAB_TARGET").expect("BLINDTAB_TARGET names a target");
    let (system, name) = wanted.split_once('/').expect("a target is SYSTEM/NAME");
    let (_, targets) = SYSTEMS.iter().find(|(each, _)| *each == system).expect("no such system");
    targets().into_iter().find(|target| target.name == name).expect("no such target")
});

fn write_corpus(corpus: &Path) -> std::io::Result<()> {
    for (system, targets) in SYSTEMS {
        for target in targets() {
            let folder = corpus.join(system).join(target.name);
            fs::create_dir_all(&folder)?;
            fs::write(folder.join("good"), target.good)?;
        }
    }
    Ok(())
}

#[cfg(not(feature = "engine"))]
fn main() {
    eprintln!("This build has no fuzzing engine. Use `npm run fuzz`.");
    process::exit(2);
}

libfuzzer_sys::fuzz_target!(
    init: {
        if let Some(corpus) = env::var_os("BLINDTAB_CORPUS") {
            write_corpus(corpus.as_ref()).expect("the corpus can be written");
            process::exit(0);
        }
        LazyLock::force(&TARGET);
    },
    |input: &[u8]| {
        TARGET.run(input);
    }
);
