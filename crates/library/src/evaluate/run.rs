//! Running an evaluation.

use akin3d_eval::{Benchmark, Contender, Study};
use akin3d_files::{Earlier, Outputs};
use akin3d_model::{Error, Observer, Result, columns};
use akin3d_rank::{Impurity, Method, Training};
use akin3d_search::Choice;

use crate::evaluate::options::{Entry, EvalOptions, Matrix, Sweep};
use crate::evaluate::subjects::{Evaluation, Subjects, items};
use crate::evaluate::{report, sweeps};
use crate::library::Library;

impl Library {
    /// Scores methods with the code that [`Library::search`] ranks by.
    pub fn evaluate(&self, options: &EvalOptions, observer: Observer) -> Result<Evaluation> {
        let (entries, points, subjects) = self.store.read(|tx| -> Result<_> {
            let choice = Choice::new(tx, &options.ranking)?;
            let entries = entries(options, &choice)?;
            let points = sweeps::entries(options, &choice, &entries)?;
            let used = entries.iter().chain(points.all()).flat_map(|entry| &entry.columns);
            let stored = columns::named(tx, &choice.in_order(used.cloned().collect()))?;
            let collection = self.index.all(tx, &stored, options.ranking.norm)?;
            Ok((entries, points, Subjects::gather(tx, collection, self.rows(tx)?, options)?))
        })?;
        let Subjects { collection, items, classes, truth, protocol, .. } = &subjects;
        let columns = &collection.columns;
        let matrices = options.matrices.iter().map(|matrix| subjects.matrix(matrix));
        let matrices = matrices.collect::<Result<Vec<_>>>()?;

        let mut study = points.study(&options.ranking, columns);
        let named = |entry: &Entry| (entry.name(), entry.contender(&options.ranking, columns));
        study.methods = entries.iter().map(named).collect();
        study.methods.extend(matrix_contenders(&options.matrices, &matrices));
        if let Some(taken) = options
            .matrices
            .iter()
            .map(Matrix::name)
            .find(|name| entries.iter().any(|it| it.name() == *name))
        {
            return Err(Error::BadOption(format!(
                "the matrix \"{taken}\" has a method's name; give it another"
            )));
        }
        let graph = |(_, contender): &(_, Contender)| match contender {
            Contender::Ranker(ranker) => collection.graph_for(ranker),
            _ => None,
        };
        let graphs: Vec<_> = study.methods.iter().filter_map(graph).collect();
        let benchmark =
            Benchmark { collection: akin3d_rank::Collection { columns, graphs: &graphs }, items };
        // A folder that cannot take the report should fail before the long part.
        if let Some(folder) = &options.report {
            std::fs::create_dir_all(folder).map_err(Error::io(folder))?;
            let outputs = Outputs::new(Earlier::Listed, options.force);
            outputs.check(&folder.join(akin3d_eval::PAGE)).map_err(Error::Output)?;
        }

        let mut outcomes = options.run(&study, &benchmark, protocol, observer)?;
        if options.sweeps.contains(&Sweep::Size) {
            outcomes.by_size =
                sweeps::by_size(&self.store, options, &entries, &subjects, observer)?;
        }
        let mut evaluation = Evaluation::new(outcomes, items, classes);
        evaluation.skipped = truth.problems.clone();
        evaluation.left_out = collection.left_out;
        evaluation.items = subjects.items_by_row();
        if let Some(folder) = &options.report {
            let page = report::write(
                &self.store,
                folder,
                options,
                &subjects,
                benchmark,
                &study,
                &evaluation,
            )?;
            evaluation.report = Some(page);
        }
        Ok(evaluation)
    }
}

/// Scores `options.matrices` alone, which needs no library.
pub fn evaluate_matrices(options: &EvalOptions, observer: Observer) -> Result<Evaluation> {
    let labels = options.labels.read(options.level, &[], &[])?.labels;
    let labelled = labels.iter().enumerate().filter(|(_, label)| !label.class.is_empty());
    let truth = labelled.map(|(place, label)| (place, label.class.clone())).collect();
    let (items, classes) = items(0..labels.len() as u32, &truth, options.largest_classes);
    let matrices = options.matrices.iter().map(|matrix| matrix.read(labels.len()));
    let matrices = matrices.collect::<Result<Vec<_>>>()?;
    let methods = matrix_contenders(&options.matrices, &matrices).collect();
    let benchmark = Benchmark { collection: akin3d_rank::Collection::new(&[]), items: &items };
    let protocol =
        options.halves()?.unwrap_or(akin3d_eval::Protocol::LeaveOneOut(Training::default()));
    let study = Study { methods, ..Study::default() };
    let outcomes = options.run(&study, &benchmark, &protocol, observer)?;
    Ok(Evaluation::new(outcomes, &items, &classes))
}

fn matrix_contenders<'a>(
    sources: &[Matrix],
    matrices: &'a [impl AsRef<[f32]>],
) -> impl Iterator<Item = (String, Contender<'a>)> {
    let names = sources.iter().map(Matrix::name);
    names.zip(matrices.iter().map(|matrix| Contender::Matrix(matrix.as_ref())))
}

/// The methods that were asked for, or the usual ones, and what must be shown beside them.
fn entries(options: &EvalOptions, choice: &Choice) -> Result<Vec<Entry>> {
    let mut methods = options.methods.clone();
    let usual = methods.is_empty() || options.report.is_some();
    if methods.is_empty() {
        methods.push(Method::Default);
    }
    if usual && options.trains() {
        methods
            .extend([Method::Combination(Impurity::Entropy), Method::Selection(Impurity::Entropy)]);
    }
    let weighs = |method: &Method| matches!(method, Method::Selection(_) | Method::Combination(_));
    let compared = usual || methods.iter().any(weighs);
    let mut entries: Vec<Entry> = Vec::new();
    let mut add = |method: Option<Method>| -> Result<Vec<String>> {
        let columns = choice.columns_for(method.as_ref().unwrap_or(&Method::EqualWeights))?;
        if entries.iter().all(|entry| entry.method != method) {
            entries.push(Entry { method, columns: columns.clone() });
        }
        Ok(columns)
    };
    for method in methods.into_iter().chain(compared.then_some(Method::EqualWeights)) {
        add(Some(method))?;
    }
    let mut singles = if compared { add(None)? } else { Vec::new() };
    if options.ranking.descriptors.is_none() {
        singles.extend(choice.imported_beside_own()?);
    }
    for name in singles.into_iter().filter(|_| usual) {
        add(Some(Method::Descriptor(name)))?;
    }
    Ok(entries)
}
