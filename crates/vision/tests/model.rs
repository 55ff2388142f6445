//! The real model, which the first run downloads. `bench/vision_peers.py answers` wrote what PyTorch gives.

use std::fs;
use std::io::Cursor;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::LazyLock;

use akin3d_mesh::Up;
use akin3d_mesh::glam::DAffine3;
use akin3d_shapes::Family;
use akin3d_vision::{
    Appearance, Embedding, Error, Image, ImageTower, Observer, Source, TextTower, Threads,
};
use serde_json::Value;

const UNOBSERVED: Observer = &|_| ControlFlow::Continue(());
static IMAGES: LazyLock<ImageTower> =
    LazyLock::new(|| ImageTower::open(&Source::from_environment(), UNOBSERVED).unwrap());
static TEXTS: LazyLock<TextTower> =
    LazyLock::new(|| TextTower::open(&Source::from_environment(), UNOBSERVED).unwrap());

fn reference(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reference").join(name)).unwrap()
}

fn answers(kind: &str) -> Vec<(String, Vec<f32>)> {
    let all: Value = serde_json::from_slice(&reference("answers.json")).unwrap();
    let numbers = |list: &Value| serde_json::from_value(list.clone()).unwrap();
    all[kind].as_object().unwrap().iter().map(|(it, list)| (it.clone(), numbers(list))).collect()
}

#[test]
fn tokens_are_those_of_sentencepiece() {
    for (text, expected) in answers("tokens") {
        assert_eq!(TEXTS.tokens(&text).map(|token| token as f32), expected[..], "{text:?}");
    }
}

#[test]
fn the_spelling_of_a_special_token_is_only_text() {
    assert_eq!(TEXTS.tokens("</s> <unk>"), TEXTS.tokens("s unk"));
}

#[test]
fn words_are_embedded_as_by_pytorch_on_any_number_of_threads() {
    for (text, expected) in answers("texts") {
        let found = TEXTS.embed(&text, Threads::One);
        assert!(found.cosine(&Embedding::new(expected)) > 0.995, "{text}");
        assert_eq!(found, TEXTS.embed(&text, Threads::All));
    }
}

#[test]
fn images_are_embedded_as_by_pytorch_on_any_number_of_threads() {
    for (name, expected) in answers("images") {
        let image = Image::decode(Cursor::new(reference(&name))).unwrap();
        let found = IMAGES.embed(&image, Threads::One);
        let cosine = found.cosine(&Embedding::new(expected));
        assert!(cosine > 0.99, "{name}: {cosine}");
        assert_eq!(found, IMAGES.embed(&image, Threads::All));
    }
}

#[test]
fn everyday_things_are_stood_up_and_recognised_however_they_lie() {
    let names = ["chair", "teapot", "house", "truck", "sailboat", "mushroom"];
    let words = names.map(|name| TEXTS.embed(name, Threads::One));
    for ((name, up), own) in names.into_iter().zip(Up::ALL).zip(&words) {
        let standing = Family::named(name).unwrap().generate(1);
        let lying = standing.transformed(DAffine3::from_mat3(up.to_z_up().transpose()));
        let seen = Appearance::of(&lying, &IMAGES, Threads::One);
        assert_eq!(seen.up, up, "{name}");
        let fit = |words: &Embedding| words.cosine(&seen.embedding);
        assert!(words.iter().all(|other| fit(other) <= fit(own)), "{name}");
    }
}

#[test]
fn a_machine_without_the_model_is_told_why_and_what_to_do() {
    let home = tempfile::tempdir().unwrap();
    let failure = |folder: &str| {
        let source = Source::from_variables(&|name| match name {
            "HF_HOME" => Some(home.path().display().to_string()),
            "HF_HUB_OFFLINE" => Some("1".into()),
            "AKIN3D_VISION_MODEL" => Some(folder.into()),
            _ => None,
        });
        ImageTower::open(&source, UNOBSERVED).err().unwrap()
    };
    assert!(failure("").to_string().contains("HF_HUB_OFFLINE forbids its download (815 MB)"));
    let folder = home.path().to_str().unwrap();
    assert!(matches!(failure(folder), Error::Missing(path) if path.ends_with("tokenizer.json")));
    fs::write(home.path().join("tokenizer.json"), "{}").unwrap();
    assert!(matches!(failure(folder), Error::Damaged(path) if path.ends_with("tokenizer.json")));
}
