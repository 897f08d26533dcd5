// A compile of a few seconds, for the benchmark: generic code for many types.
use std::collections::{BTreeMap, HashMap};

macro_rules! tallies {
    ($($name:ident: $key:ty),*) => {$(
        pub fn $name(keys: &[$key]) -> String {
            let mut counts = HashMap::new();
            for key in keys {
                *counts.entry(key.clone()).or_insert(0) += 1;
            }
            format!("{:?}", counts.into_iter().collect::<BTreeMap<_, _>>())
        }
    )*};
}

tallies!(bytes: u8, words: u32, strings: String, pairs: (u16, u64));
