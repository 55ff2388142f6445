//! Methods and sweeps, run together over the same splits.

use serde::{Serialize, Serializer};

use crate::{Benchmark, Contender, Outcome, Protocol};

/// One setting of a method within a sweep.
#[derive(Clone, Debug, Serialize)]
pub struct Point<T> {
    /// The method.
    pub method: String,
    /// The value of the setting that is swept.
    pub value: usize,
    /// The contender, or its outcome.
    #[serde(flatten)]
    pub of: T,
}

/// [`Contender`]s to compare, or their [`Outcome`]s.
#[derive(Clone, Debug, Serialize)]
#[serde(bound = "T: Serialize")]
pub struct Study<T> {
    /// Each method, by name.
    #[serde(serialize_with = "as_map")]
    pub methods: Vec<(String, T)>,
    /// Methods at each number of training objects that an impurity is taken over.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub by_k: Vec<Point<T>>,
    /// Methods at each number of descriptors.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub by_descriptor_count: Vec<Point<T>>,
    /// Descriptors at each size.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub by_size: Vec<Point<T>>,
}

/// For `serialize_with`: writes pairs as a map that keeps their order.
pub fn as_map<T: Serialize, S: Serializer>(
    pairs: &[(String, T)],
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

impl<T> Default for Study<T> {
    fn default() -> Self {
        Self { methods: vec![], by_k: vec![], by_descriptor_count: vec![], by_size: vec![] }
    }
}

impl<T> Study<T> {
    /// The method of this name.
    pub fn method(&self, name: &str) -> Option<&T> {
        self.methods.iter().find(|(method, _)| method == name).map(|(_, it)| it)
    }

    fn map<U>(&self, mut convert: impl FnMut(&T) -> U) -> Study<U> {
        let methods = self.methods.iter().map(|(name, it)| (name.clone(), convert(it))).collect();
        let sweeps = [&self.by_k, &self.by_descriptor_count, &self.by_size];
        let [by_k, by_descriptor_count, by_size] = sweeps.map(|points| {
            let point = |Point { method, value, of }: &Point<T>| Point {
                method: method.clone(),
                value: *value,
                of: convert(of),
            };
            points.iter().map(point).collect()
        });
        Study { methods, by_k, by_descriptor_count, by_size }
    }
}

impl Study<Contender<'_>> {
    /// Runs each distinct contender once. `None` if no query has another member in its class.
    pub fn run<E>(
        &self,
        benchmark: &Benchmark,
        protocol: &Protocol,
        progress: impl FnMut(usize, usize) -> Result<(), E>,
    ) -> Result<Option<Study<Outcome>>, E> {
        let mut distinct = Vec::new();
        let places = self.map(|contender| {
            distinct.iter().position(|known| known == contender).unwrap_or_else(|| {
                distinct.push(contender.clone());
                distinct.len() - 1
            })
        });
        let outcomes = benchmark.evaluate(protocol, &distinct, progress)?;
        Ok(outcomes.map(|outcomes| places.map(|&place| outcomes[place].clone())))
    }
}
