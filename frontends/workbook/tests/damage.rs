use std::io::Read;

use gridproof_models::error::ErrorKind;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::*;

fn samples() -> [Vec<u8>; 3] {
    [xlsx::sample(), zipped(&[("content.xml", &ods::sample())]), compound("Workbook", &xls::sample())]
}

#[test]
fn passwords_are_named() {
    let xls = compound("Workbook", &[xls::bof(), xls::record(0x2F, &[&[0; 6]])].concat());
    let ods = zipped(&[("content.xml", "?"), ("META-INF/manifest.xml", "<manifest:encryption-data/>")]);
    for bytes in [xls, ods, compound("EncryptedPackage", b"?")] {
        assert!(refusal(&bytes, &AUTO).contains("password"));
    }
}

#[test]
fn truncated_workbooks_are_refused() {
    for bytes in samples() {
        assert!(refusal(&bytes[..bytes.len() / 2], &AUTO).contains("damaged"));
    }
    let (records, xml) = (xls::sample(), ods::sample());
    assert!((0..records.len()).all(|end| table(&compound("Workbook", &records[..end]), &AUTO).is_err()));
    assert!((0..xml.len()).all(|end| table(&xml.as_bytes()[..end], &AUTO).is_err()));
}

#[test]
fn a_workbook_that_unpacks_past_the_limit_is_refused() {
    let bytes = zipped(&[("content.xml", &" ".repeat(limits::WORKBOOK_BYTES + 1))]);
    assert_eq!(table(&bytes, &AUTO).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn corrupted_workbooks_never_panic() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let mut below = |bound: usize| random.next_u32() as usize % bound;
    let mut corrupted = |bytes: &[u8], alphabet: &[u8]| {
        let mut bytes = bytes.to_vec();
        for _ in 0..=below(4) {
            let place = below(bytes.len());
            bytes[place] = alphabet[below(alphabet.len())];
        }
        bytes
    };
    let (any, digits): (Vec<u8>, _) = ((0..=255).collect(), b"0123456789AZ-\"</");
    let (samples, records, xml) = (samples(), xls::sample(), ods::sample());
    let mut archive = zip::ZipArchive::new(Cursor::new(&samples[0])).unwrap();
    let names = ["xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/theme/theme1.xml", "xl/sharedStrings.xml"];
    let mut part = |name| {
        let mut text = String::new();
        archive.by_name(name).unwrap().read_to_string(&mut text).unwrap();
        (name, text)
    };
    let (rest, targets) = (names.map(&mut part), ["xl/styles.xml", "xl/worksheets/sheet1.xml"].map(&mut part));
    let effort = std::env::var("GRIDPROOF_EFFORT").map_or(1, |effort| effort.parse().unwrap());
    for round in 0..400 * effort {
        // Checksums stop most damage at the container, so what is inside is corrupted too.
        let mut targets = targets.clone();
        let text = &mut targets[round % 2].1;
        *text = String::from_utf8(corrupted(text.as_bytes(), digits)).unwrap();
        let parts: Vec<_> = rest.iter().chain(&targets).map(|(name, text)| (*name, text.as_str())).collect();
        let inner =
            [zipped(&parts), compound("Workbook", &corrupted(&records, &any)), corrupted(xml.as_bytes(), digits)];
        for bytes in inner.into_iter().chain(samples.iter().map(|bytes| corrupted(bytes, &any))) {
            // `table` catches panics while unpacking, which would hide them from this test.
            _ = Container::of(&bytes).map(|container| container.sheets(&bytes));
            _ = table(&bytes, &AUTO);
        }
    }
}
